"""Google AI Overviews."""
