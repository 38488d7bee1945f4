"""OpenAI's Responses API with its web search tool."""
