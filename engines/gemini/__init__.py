"""Gemini, logged out."""
