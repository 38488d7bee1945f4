"""Asking the engines that have an API."""
