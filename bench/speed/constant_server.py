"""The MCP SDK with a tool that returns a constant: `python -m bench.speed.constant_server PORT`."""

import sys

import uvicorn
from mcp import types
from mcp.server.lowlevel import Server


async def call_tool(_context: object, _params: object) -> types.CallToolResult:
    return types.CallToolResult(content=[types.TextContent(text="constant")])


if __name__ == "__main__":
    app = Server("constant", on_call_tool=call_tool).streamable_http_app(
        json_response=True, stateless_http=True
    )
    uvicorn.run(app, port=int(sys.argv[1]), log_level="warning")
