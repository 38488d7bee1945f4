"""ChatGPT, as a guest."""
