"""Adds the tools to a host's own MCP server."""

import os
from typing import Any

from mcp import MCPError, types
from mcp.server.lowlevel import Server
from mcp.server.mcpserver import MCPServer

from search.server.mcp_server import Context, call_tool, list_tools
from search.server.service import Service
from search.server.settings import load_settings
from search.tools.catalogue import profile_tools
from search.tools.tool import Tool


def add_tools(
    server: Server[Any] | MCPServer[Any],
    index: str | os.PathLike[str] | None = None,
    *,
    profile: str | None = None,
    headroom: float | None = None,
    meta_prefix: str | None = None,
) -> None:
    """The host keeps its own tools, and decides who may call. The tools follow changes of `index`."""
    service = Service(load_settings(index=index, profile=profile, headroom=headroom, meta_prefix=meta_prefix))
    always_ours = {tool.name for tool in profile_tools(service.settings.profile)}
    # MCPServer.add_tool would derive a schema with `anyOf`, and refuse bad arguments in its own words.
    core = server._lowlevel_server if isinstance(server, MCPServer) else server
    host_list, host_call = core.get_request_handler("tools/list"), core.get_request_handler("tools/call")

    async def host_tools(context: Context, params: types.PaginatedRequestParams) -> types.ListToolsResult:
        listed = await host_list.handler(context, params) if host_list else types.ListToolsResult(tools=[])
        return types.ListToolsResult.model_validate(listed)

    def offered(hosts: list[types.Tool]) -> dict[str, Tool]:
        """A tool that depends on what the index holds gives way to the host's own of that name."""
        taken = {each.name for each in hosts} - always_ours
        tools = profile_tools(service.settings.profile, service.index.engine.snapshot.manifest)
        return {tool.name: tool for tool in tools if tool.name not in taken}

    async def on_list_tools(context: Context, params: types.PaginatedRequestParams) -> types.ListToolsResult:
        result = await host_tools(context, params)
        ours = offered(result.tools)
        added = [] if params.cursor else list_tools(service, list(ours.values()))
        return result.model_copy(
            update={"tools": [*(each for each in result.tools if each.name not in ours), *added]}
        )

    async def on_call_tool(context: Context, params: types.CallToolRequestParams) -> Any:
        ours = offered([])
        if params.name in ours.keys() - always_ours:
            ours = offered((await host_tools(context, types.PaginatedRequestParams())).tools)
        if params.name in ours:
            return await call_tool(service, ours[params.name], params.arguments, context)
        if host_call is None:
            raise MCPError(types.INVALID_PARAMS, "unknown_tool: No tool has that name. Call tools/list.")
        return await host_call.handler(context, params)

    core.add_request_handler("tools/list", types.PaginatedRequestParams, on_list_tools)
    core.add_request_handler("tools/call", types.CallToolRequestParams, on_call_tool)
