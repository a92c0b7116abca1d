"""Every tool's name, arguments and description, and the profiles that group them."""

from typing import Any

from search.errors import RequestError
from search.index.manifest import Manifest
from search.index.model import KINDS
from search.query.request import MAX_BUDGET, echo
from search.tools import api, documentation, research, skills, toolsets
from search.tools.paging import MOST_ITEMS
from search.tools.tool import Tool

# These keep the essential tool list under 600 tokens, whatever the index holds.
_LONGEST_PLATFORM_BYTES = 48
_MOST_LISTED = 5


def _text(description: str = "") -> dict[str, Any]:
    return {"type": "string", "description": description} if description else {"type": "string"}


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


# An answer that goes on says how to pass its cursor, and the search's description lists the products.
_CURSOR = _SOURCE = _text()

SEARCH = Tool(
    "documentation_search",
    "Search the documentation",
    "/v1/search",
    "Search {platform} documentation ({contents}). "
    "Returns linked excerpts, never more than tokenBudget tokens in all.",
    documentation.search_documentation,
    {
        "query": _text('A question, keywords, "a phrase", an error, a tool name or METHOD /path.'),
        "kind": {"type": "string", "enum": list(KINDS)},
        "language": _text(),
        "version": _text(),
        "source": _SOURCE,
        "codeLanguage": _text(),
        "cursor": _CURSOR,
    },
    ("query",),
)
_ESSENTIAL = (
    SEARCH,
    Tool(
        "documentation_read",
        "Read the documentation",
        "/v1/documentation_read",
        "Read on from a result's link, page by page. Use it where … marks text left out.",
        documentation.read_documentation,
        {"url": _text("A result's link, or an operation's name."), "source": _SOURCE, "cursor": _CURSOR},
        ("url",),
    ),
)
_DISCOVERY = (
    Tool(
        "search_api",
        "Find API operations",
        "/v1/search_api",
        "Find {platform} API operations by intent: one line each, with its risk. Then call describe_api.",
        api.search_api,
        {
            "query": _text("What you want to do."),
            "limit": {"type": "integer", "minimum": 1, "maximum": MOST_ITEMS, "default": api.DEFAULT_LIMIT},
            "source": _SOURCE,
            "cursor": _CURSOR,
        },
        ("query",),
    ),
    Tool(
        "describe_api",
        "Describe an API operation",
        "/v1/describe_api",
        "An operation's parameters, body, response and errors. Give method and path, or name.",
        api.describe_api,
        {
            "method": _text(),
            "path": _text(),
            "name": _text("An operation id, or a tool's or schema's name."),
            "source": _SOURCE,
            "cursor": _CURSOR,
        },
    ),
    Tool(
        "toolset_read",
        "Read a domain's tools",
        "/v1/toolset_read",
        "For each tool of a domain: its input schema, an example call and its output keys. "
        "With no domain, lists the domains.",
        toolsets.read_toolset,
        {"domain": _text(), "source": _SOURCE, "cursor": _CURSOR},
        default_budget=2400,
    ),
    Tool(
        "read_skill",
        "Read a guide",
        "/v1/read_skill",
        "With no name, lists the step-by-step guides. "
        "With a name, reads that guide, or one of its reference files.",
        skills.read_skill,
        {
            "name": _text(),
            "file": _text("A reference file that the guide lists."),
            "source": _SOURCE,
            "cursor": _CURSOR,
        },
        default_budget=2400,
    ),
)
_RESEARCH = (
    Tool(
        "search",
        "Search the documentation",
        "/v1/research/search",
        "Search {platform} documentation ({contents}). "
        "Returns the best results that fit tokenBudget; fetch reads one.",
        research.search,
        {"query": _text("A question or keywords.")},
        ("query",),
        output_schema=_object(
            results={"type": "array", "items": _object(id=_text(), title=_text(), url=_text())}
        ),
    ),
    Tool(
        "fetch",
        "Fetch a document",
        "/v1/research/fetch",
        "The text of a search result. A text cut for budget ends with the id of its next part.",
        research.fetch,
        {"id": _text()},
        ("id",),
        default_budget=MAX_BUDGET,
        output_schema=_object(id=_text(), title=_text(), text=_text(), url=_text()),
    ),
)

PROFILES = {"essential": _ESSENTIAL, "full": _ESSENTIAL + _DISCOVERY, "research": _RESEARCH}
TOOLS = {tool.name: tool for tools in PROFILES.values() for tool in tools}


def profile_tools(profile: str) -> tuple[Tool, ...]:
    if profile not in PROFILES:
        raise RequestError(
            f"Unknown profile {echo(profile)}.", f"Use {', '.join(PROFILES)}.", code="invalid_profile"
        )
    return PROFILES[profile]


def definition(tool: Tool, manifest: Manifest, meta_prefix: str) -> dict[str, Any]:
    """The tool as `tools/list` gives it."""
    schema = tool.input_schema
    if not manifest.sources:
        schema["properties"].pop("source", None)
    described = {
        "name": tool.name,
        "title": tool.title,
        "description": tool.description.format(platform=_platform(manifest), contents=_contents(manifest)),
        "inputSchema": schema,
        "annotations": {
            "readOnlyHint": True,
            "destructiveHint": False,
            "idempotentHint": True,
            "openWorldHint": False,
        },
        "_meta": {f"{meta_prefix}/tokenBudget": tool.default_budget},
    }
    return {**described, "outputSchema": tool.output_schema} if tool.output_schema else described


def _platform(manifest: Manifest) -> str:
    name = manifest.profile.name.encode()[:_LONGEST_PLATFORM_BYTES].decode(errors="ignore")
    return f"the {name}" if name else "this platform's"


def _contents(manifest: Manifest) -> str:
    labels = {"operation": "operations", "error": "error codes", "resource": "guide sections"}
    facts = [", ".join(f"{count} {labels[kind]}" for kind, count in manifest.counts.items() if count)]
    for label, values in (
        ("sources", manifest.sources),
        ("languages", manifest.languages),
        ("versions", manifest.versions[::-1]),
    ):
        listed = [value[:24] for value in values[:_MOST_LISTED]] + ["…"] * (len(values) > _MOST_LISTED)
        facts += [f"{label}: {', '.join(listed)}"] if values else []
    return "; ".join(facts)
