"""The facts that an index stores about an operation or a tool. Fields are only ever added."""

from dataclasses import dataclass, field
from typing import Any


@dataclass
class Operation:
    """What the discovery tools and the pipeline checks know about an operation or a tool."""

    method: str = ""
    path: str = ""
    id: str = ""
    tool: str = ""
    summary: str = ""
    domain: str = ""
    risk: str = ""
    input_schema: dict[str, Any] = field(default_factory=dict)
    output_keys: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    # Arguments that `input_schema` accepts. A webhook is received, so it has none.
    example: dict[str, Any] | None = None
    # The addresses that `path` follows.
    servers: list[str] = field(default_factory=list)
    # Scopes, reversibility, rate limits and the like, under the labels that show them.
    terms: dict[str, str] = field(default_factory=dict)
    deprecated: bool = False
    # graphql, grpc or asyncapi: its entry is then named for itself, and not for a route.
    protocol: str = ""
    # Further names and routes that find it, and that its title has no room for.
    names: list[str] = field(default_factory=list)
    other_routes: list[str] = field(default_factory=list)
    # What its spec requires, where `input_schema` is that of a tool that it is paired with.
    required_by_spec: list[str] | None = None

    @property
    def route(self) -> str:
        return f"{self.method} {self.path}" if self.path else ""

    @property
    def is_described(self) -> bool:
        # Format 1 stored these words in place of a missing summary.
        return self.summary.removeprefix("Deprecated. ") not in ("", "(no description)")
