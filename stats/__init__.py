"""Measures as functions of data frames."""
