"""The MCP server: tools, prompts and the card's page, on stdio or HTTP."""

DEFAULT_HOST = "127.0.0.1"
DEFAULT_PORT = 8000
TOKEN_VARIABLE = "ROCWISE_TOKEN"
