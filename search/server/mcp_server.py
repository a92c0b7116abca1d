"""The tools and resources as an MCP server."""

import secrets
from collections.abc import Sequence
from typing import Any

import orjson
from anyio import to_thread
from mcp import MCPError, types
from mcp.server.caching import CacheHint
from mcp.server.context import ServerRequestContext
from mcp.server.lowlevel import Server

from search.console import version
from search.errors import DocBudgetError, NotFoundError
from search.query.request import echo
from search.server.service import CALLER, Service
from search.tools import resources, teaching
from search.tools.catalogue import PROFILES, TOOLS, UNGUARDED, Access, definition, profile_name, profile_tools
from search.tools.suggestions import near
from search.tools.tool import Tool

Context = ServerRequestContext[Any, Any]

# Each client starts a process of its own.
_STDIO_CALLER = f"stdio:{secrets.token_hex(8)}"
_HOUR_MS = 3_600_000
# Revisions before 2026-07-28 have a code of their own for this.
_RESOURCE_NOT_FOUND = -32002


def list_tools(service: Service, tools: Sequence[Tool], access: Access = UNGUARDED) -> list[types.Tool]:
    snapshot, prefix = service.index.engine.snapshot, service.settings.meta_prefix
    return [types.Tool.model_validate(definition(tool, snapshot, prefix, access)) for tool in tools]


async def call_tool(
    service: Service, tool: Tool, arguments: dict[str, Any] | None, context: Context
) -> types.CallToolResult:
    """One text block: a client may show its model the text, the structured content or both."""
    prefix = service.settings.meta_prefix
    caller = context.request.scope.get(CALLER, "") if context.request else _STDIO_CALLER
    try:
        reply = await service.call(tool, arguments or {}, caller=caller)
    except DocBudgetError as error:
        text = _refusal(service, error)
        return types.CallToolResult(
            content=[types.TextContent(text=text)], is_error=True, _meta={f"{prefix}/error": error.code}
        )
    meta: dict[str, Any] = {f"{prefix}/tokens": reply.tokens}
    if reply.next_cursor:
        meta[f"{prefix}/nextCursor"] = reply.next_cursor
    result = types.CallToolResult(content=[types.TextContent(text=reply.text)], _meta=meta)
    if tool.output_schema:
        result.structured_content = orjson.loads(reply.text)
    return result


def new_server(service: Service, profile: str, access: Access = UNGUARDED) -> Server[Any]:
    """Its name and its instructions are those of the index that is served now."""
    scheme, snapshot = service.settings.resource_scheme, service.index.engine.snapshot

    def tools() -> Sequence[Tool]:
        return profile_tools(profile, service.index.engine.snapshot.manifest)

    async def on_list_tools(_context: Context, _params: Any) -> types.ListToolsResult:
        return types.ListToolsResult(tools=list_tools(service, tools(), access))

    async def on_call_tool(context: Context, params: types.CallToolRequestParams) -> types.CallToolResult:
        offered = {tool.name: tool for tool in tools()}
        if params.name not in offered:
            remedy = f"Call tools/list.{near(params.name, offered)}"
            if having := [name for name, own in PROFILES.items() if TOOLS.get(params.name) in own]:
                remedy = f"Connect with the profile '{having[0]}'."
            error = NotFoundError(f"No tool here is named {echo(params.name)}.", remedy, code="unknown_tool")
            raise MCPError(types.INVALID_PARAMS, _refusal(service, error))
        return await call_tool(service, offered[params.name], params.arguments, context)

    async def on_list_resources(_context: Context, _params: Any) -> types.ListResourcesResult:
        return types.ListResourcesResult.model_validate({"resources": resources.listed_resources(scheme)})

    async def on_list_templates(_context: Context, _params: Any) -> types.ListResourceTemplatesResult:
        template = types.ResourceTemplate(
            uri_template=f"{scheme}://{resources.PAGE_TEMPLATE}",
            name="page",
            description="A page, from the link that a search gave.",
            mime_type=resources.MEDIA_TYPE,
        )
        return types.ListResourceTemplatesResult(resource_templates=[template])

    async def on_read_resource(
        context: Context, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        try:
            part = await to_thread.run_sync(resources.read_resource, service.index.engine, scheme, params.uri)
        except DocBudgetError as error:
            has_own_code = isinstance(error, NotFoundError) and context.protocol_version < "2026"
            code = _RESOURCE_NOT_FOUND if has_own_code else types.INVALID_PARAMS
            raise MCPError(code, _refusal(service, error), {"uri": params.uri[:200]}) from error
        contents = types.TextResourceContents(uri=params.uri, text=part.text, mime_type=resources.MEDIA_TYPE)
        return types.ReadResourceResult(contents=[contents])

    async def on_list_prompts(_context: Context, _params: Any) -> types.ListPromptsResult:
        # There are none, but some clients ask whatever the capabilities say, and stop at an error.
        return types.ListPromptsResult(prompts=[])

    return Server(
        snapshot.manifest.profile.name or "docbudget",
        instructions=teaching.instructions(snapshot, profile_name(profile)),
        version=version(),
        cache_hints={
            "tools/list": CacheHint(_HOUR_MS, "private" if service.settings.needs_credentials else "public")
        },
        get_tool_input_schema=lambda name: TOOLS[name].input_schema if name in TOOLS else None,
        on_list_tools=on_list_tools,
        on_call_tool=on_call_tool,
        on_list_resources=on_list_resources,
        on_list_resource_templates=on_list_templates,
        on_read_resource=on_read_resource,
        on_list_prompts=on_list_prompts,
    )


def _refusal(service: Service, error: DocBudgetError) -> str:
    return service.refusal(error, lambda message: f"{error.code}: {message}")
