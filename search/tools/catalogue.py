"""Every tool's name, arguments and description, and the profiles that group them."""

from dataclasses import dataclass, field
from typing import Any

from search.errors import RequestError
from search.index.manifest import Manifest
from search.index.model import KINDS
from search.index.snapshot import Snapshot
from search.query.request import MAX_ALTERNATIVES, MAX_BUDGET, echo
from search.tools import api, documentation, research, skills, teaching, toolsets
from search.tools.parts import MOST_ITEMS
from search.tools.tool import Tool


@dataclass(frozen=True)
class Access:
    """The OAuth scopes that a call needs, and the rate limits that it counts against."""

    scope: str = ""
    rate_limits: dict[str, int] = field(default_factory=dict)


UNGUARDED = Access()


def _text(description: str = "") -> dict[str, Any]:
    return {"type": "string", "description": description} if description else {"type": "string"}


def _object(**properties: dict[str, Any]) -> dict[str, Any]:
    return {"type": "object", "properties": properties, "required": list(properties)}


_CURSOR = _text("From the last answer.")
_SOURCE = _text("One product.")

SEARCH = Tool(
    "documentation_search",
    "Search the documentation",
    "/v1/search",
    "Search {platform} documentation ({contents}) before you write code against it. "
    "It matches words, not meaning: ask about one topic, and always send alternatives. "
    "Example: query 'adding seconds to a date', alternatives ['timedelta', 'date arithmetic']. "
    "If the best excerpt has …, read its link.",
    documentation.search_documentation,
    {
        "query": _text('A question, keywords, "a phrase", an error or METHOD /path.'),
        "alternatives": {
            "type": "array",
            "items": _text(),
            "description": f"Up to {MAX_ALTERNATIVES} guesses at the docs' own words, "
            "a heading or an API name. A wrong one costs nothing.",
        },
        "kind": {"type": "string", "enum": list(KINDS), "description": "Only these; a guide is a resource."},
        "language": _text("The pages' human language."),
        "version": _text("If not the default."),
        "source": _SOURCE,
        "codeLanguage": _text("For samples, such as python."),
        "cursor": _CURSOR,
    },
    ("query",),
)
_TOOLSET = Tool(
    "toolset_read",
    "Read a domain's tools",
    "/v1/toolset_read",
    "A domain's tools: input schema, example call, output keys.",
    toolsets.read_toolset,
    {"domain": _text("Omit it to list them."), "source": _SOURCE, "cursor": _CURSOR},
    default_budget=2400,
)
_ESSENTIAL = (
    SEARCH,
    Tool(
        "documentation_read",
        "Read the documentation",
        "/v1/documentation_read",
        "Read on from a result's link, where … marks text left out. With no url, maps the pages.",
        documentation.read_documentation,
        {
            "url": _text("A result's link, or an operation's name."),
            "title": _text("The result's, if its link is shared."),
            "version": _text("The one you searched."),
            "source": _SOURCE,
            "cursor": _CURSOR,
        },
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
            "limit": {
                "type": "integer",
                "minimum": 1,
                "maximum": MOST_ITEMS,
                "default": api.DEFAULT_LIMIT,
                "description": "How many to list.",
            },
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
            "method": _text("Such as GET."),
            "path": _text("A template, or a path with real values."),
            "name": _text("An operation id, or a tool's or schema's name."),
            "source": _SOURCE,
            "cursor": _CURSOR,
        },
    ),
    _TOOLSET,
    Tool(
        "read_skill",
        "Read a guide",
        "/v1/read_skill",
        "With no name, lists the step-by-step guides. "
        "With a name, reads that guide, or one of its reference files.",
        skills.read_skill,
        {
            "name": _text("One that it lists."),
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
        {"id": _text("From search, or from the last part.")},
        ("id",),
        default_budget=MAX_BUDGET,
        output_schema=_object(id=_text(), title=_text(), text=_text(), url=_text()),
    ),
)

PROFILES = {"essential": _ESSENTIAL, "full": _ESSENTIAL + _DISCOVERY, "research": _RESEARCH}
TOOLS = {tool.name: tool for tools in PROFILES.values() for tool in tools}
_PROFILE_ALIASES = {"essentiel": "essential", "complet": "full"}
_ERRORS_BY_ARGUMENT = {
    "query": ("empty_query",),
    "alternatives": ("invalid_alternatives", "alternative_too_long"),
    "kind": ("invalid_kind",),
    "codeLanguage": ("invalid_code_language",),
    "cursor": ("invalid_cursor", "stale_cursor", "budget_too_small"),
    "url": ("missing_argument", "not_found"),
    "name": ("missing_argument", "not_found"),
    "domain": ("not_found",),
    "source": ("not_found",),
    "id": ("missing_argument", "not_found", "stale_cursor", "budget_too_small"),
}


def profile_name(stated: str) -> str:
    name = stated.strip().lower()
    name = _PROFILE_ALIASES.get(name, name)
    if name not in PROFILES:
        raise RequestError(
            f"Unknown profile {echo(stated)}.", f"Use {', '.join(PROFILES)}.", code="invalid_profile"
        )
    return name


def profile_tools(profile: str, manifest: Manifest | None = None) -> tuple[Tool, ...]:
    """The essential profile has `toolset_read` too, for an index that gives it something to read."""
    name = profile_name(profile)
    has_toolsets = name == "essential" and manifest is not None and manifest.counts.get("operation")
    return (*PROFILES[name], _TOOLSET) if has_toolsets else PROFILES[name]


def definition(
    tool: Tool, snapshot: Snapshot, meta_prefix: str, access: Access = UNGUARDED
) -> dict[str, Any]:
    """The tool as `tools/list` gives it."""
    schema = tool.input_schema
    properties = schema["properties"]
    # The search alone lists them, which serves the other tools too.
    for name, values in teaching.filter_values(snapshot).items() if tool is SEARCH else ():
        if values:
            properties[name] = _text(f"{properties[name]['description'].removesuffix('.')}: {values}")
    if not snapshot.manifest.sources:
        properties.pop("source", None)
    facts = {
        "tokenBudget": tool.default_budget,
        "reversibility": "read-only",
        "scope": access.scope,
        "errorCodes": _error_codes(tool),
        "rateLimits": access.rate_limits,
        "requiresConfirmation": False,
    }
    described = {
        "name": tool.name,
        "title": tool.title,
        "description": tool.description.format(
            platform=teaching.platform(snapshot), contents=teaching.contents(snapshot)
        ),
        "inputSchema": schema,
        "annotations": {
            "readOnlyHint": True,
            "destructiveHint": False,
            "idempotentHint": True,
            "openWorldHint": False,
        },
        "_meta": {f"{meta_prefix}/{name}": value for name, value in facts.items()},
    }
    return {**described, "outputSchema": tool.output_schema} if tool.output_schema else described


def _error_codes(tool: Tool) -> list[str]:
    """Those of the tool itself. The gate's refusals are the same for all."""
    codes = {"invalid_argument", "invalid_budget", "unknown_argument"}
    for name, schema in tool.parameters.items():
        codes.update(_ERRORS_BY_ARGUMENT.get(name, ()))
        if schema["type"] == "string" and "enum" not in schema:
            codes.add(f"{name}_too_long")
    return sorted(codes)
