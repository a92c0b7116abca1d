"""Adds the documentation tools to an existing MCP server: python examples/add_to_mcp_server.py"""

from mcp.server.mcpserver import MCPServer

from search import add_tools

server = MCPServer("quayside")


@server.tool()
def project_list() -> str:
    """List projects."""
    return "harbour, lighthouse"


add_tools(server, ".docbudget")

if __name__ == "__main__":
    server.run()
