"""Anthropic's Messages API with its web search tool."""
