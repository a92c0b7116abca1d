"""The tools over MCP and HTTP, and what serving them takes: access, limits, reloading, metrics."""
