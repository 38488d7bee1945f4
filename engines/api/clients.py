"""The client of each API engine."""

from engines.answerline.client import AnswerLineClient
from engines.anthropic_api.client import AnthropicClient
from engines.api.asking import Client
from engines.gemini_api.client import GeminiClient
from engines.openai_api.client import OpenAIClient
from engines.perplexity_api.client import PerplexityClient

_ALL: tuple[type[Client], ...] = (OpenAIClient, GeminiClient, AnthropicClient, PerplexityClient, AnswerLineClient)
CLIENTS = {client.name: client for client in _ALL}
