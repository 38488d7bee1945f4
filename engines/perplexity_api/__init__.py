"""Perplexity's Agent API, and saved replies of the retired Sonar API."""
