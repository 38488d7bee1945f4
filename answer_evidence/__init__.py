"""Measure whether the figures in AI answers can be found on the pages they cite."""
