"""The Gemini API with Google Search grounding."""
