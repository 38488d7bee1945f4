"""Addresses, plain and rendered fetches, page text, readability and the exit check."""
