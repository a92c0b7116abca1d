"""The tools and resources that agents call. They know nothing of HTTP or MCP."""
