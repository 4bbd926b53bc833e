"""The MCP server: tools, prompts and the card's page, on stdio or HTTP."""
