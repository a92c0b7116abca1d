"""Every tool's name, arguments and description, and the profiles that group them."""

from dataclasses import dataclass, field
from typing import Any

from search.errors import RequestError
from search.index.manifest import Manifest
from search.index.model import KINDS
from search.query.request import MAX_BUDGET, echo
from search.text.tokens import token_counter
from search.tools import api, documentation, research, skills, toolsets
from search.tools.parts import MOST_ITEMS
from search.tools.tool import Tool

# These keep the essential tool list under 900 tokens, whatever the index holds.
_PLATFORM_TOKENS = 8
_CONTENTS_TOKENS = 60
_MOST_LISTED = 12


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


# An answer that goes on says how to pass its cursor, and the search's description lists the products.
_CURSOR = _SOURCE = _text()

SEARCH = Tool(
    "documentation_search",
    "Search the documentation",
    "/v1/search",
    "Search {platform} documentation ({contents}). Returns linked excerpts within tokenBudget.",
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
_TOOLSET = Tool(
    "toolset_read",
    "Read a domain's tools",
    "/v1/toolset_read",
    "A domain's tools: input schema, example call, output keys. With no domain, lists the domains.",
    toolsets.read_toolset,
    {"domain": _text(), "source": _SOURCE, "cursor": _CURSOR},
    default_budget=2400,
)
_ESSENTIAL = (
    SEARCH,
    Tool(
        "documentation_read",
        "Read the documentation",
        "/v1/documentation_read",
        "Read on from a result's link, part by part. Use it where … marks text left out.",
        documentation.read_documentation,
        {
            "url": _text("A result's link, or an operation's name."),
            "title": _text(),
            "version": _text(),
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
    _TOOLSET,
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
_PROFILE_ALIASES = {"essentiel": "essential", "complet": "full"}
_ERRORS_BY_ARGUMENT = {
    "query": ("empty_query",),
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
    tool: Tool, manifest: Manifest, meta_prefix: str, access: Access = UNGUARDED
) -> dict[str, Any]:
    """The tool as `tools/list` gives it."""
    schema = tool.input_schema
    if not manifest.sources:
        schema["properties"].pop("source", None)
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
        "description": tool.description.format(platform=_platform(manifest), contents=_contents(manifest)),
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


def _platform(manifest: Manifest) -> str:
    name = token_counter(manifest.profile.encoding).clip(_plain(manifest.profile.name), _PLATFORM_TOKENS)
    return f"the {name}" if name else "this platform's"


def _contents(manifest: Manifest) -> str:
    """The counts and the filters' values, with as many of each as fit."""
    labels = {"operation": "operations", "error": "error codes", "resource": "guide sections"}
    counts = ", ".join(f"{count} {labels[kind]}" for kind, count in manifest.counts.items() if count)
    filters = {
        "sources": manifest.sources,
        "languages": manifest.languages,
        "versions": manifest.versions[::-1],
    }
    shown = {label: min(len(values), _MOST_LISTED) for label, values in filters.items() if values}
    count = token_counter(manifest.profile.encoding).count
    while True:
        listed = (f"{label}: {_first(filters[label], most)}" for label, most in shown.items())
        text = "; ".join([counts, *listed])
        if count(text) <= _CONTENTS_TOKENS or not any(shown.values()):
            return text
        # A product's name is harder to guess than a language's or a version's, so those give way first.
        shown[max(shown, key=lambda label: shown[label] / (4 if label == "sources" else 1))] -= 1


def _first(values: list[str], most: int) -> str:
    return ", ".join([*map(_plain, values[:most]), *["…"] * (len(values) > most)])


def _plain(name: str) -> str:
    """Without what JSON would escape, at a cost in tokens."""
    return "".join(each for each in name if each.isprintable() and each not in '"\\')
