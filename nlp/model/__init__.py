"""A local model on Ollama: the client, and the extractor and classifier that use it."""
