"""Answers that were collected elsewhere: Markdown, JSON Lines, saved pages."""
