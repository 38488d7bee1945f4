"""Loopback stand-ins for the five APIs. Each follows its contract, errors included."""
