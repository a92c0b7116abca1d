"""What a tool is, and what it gives back."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from search.docsearch import Engine
from search.errors import DocBudgetError, RequestError
from search.query.request import DEFAULT_BUDGET, MAX_BUDGET, MIN_BUDGET, checked_budget, checked_text, echo
from search.text.tokens import TokenCounter
from search.tools.parts import MOST_ITEMS, LongText, Reply, Splitter
from search.tools.suggestions import near


@dataclass
class Call:
    engine: Engine
    arguments: Mapping[str, Any]
    # After headroom.
    budget: int
    format: str = "markdown"

    def text(self, name: str) -> str:
        return checked_text(name, self.arguments.get(name))

    @property
    def version(self) -> str:
        """It may come as a number, such as 4.0."""
        stated = self.arguments.get("version")
        return str(stated) if type(stated) in (int, float) else self.text("version")

    def part_of(self, whole: LongText, most_blocks: int = MOST_ITEMS) -> Reply:
        return Splitter(self.engine.snapshot, whole, self.budget).part(self.text("cursor"), most_blocks)


@dataclass(frozen=True)
class Tool:
    name: str
    title: str
    route: str
    # May hold `{platform}` and `{contents}`.
    description: str
    run: Callable[[Call], Reply]
    parameters: dict[str, dict[str, Any]]
    required: tuple[str, ...] = ()
    default_budget: int = DEFAULT_BUDGET
    # Set for the tools whose text is JSON, which is then sent as structured content too.
    output_schema: dict[str, Any] = field(default_factory=dict)

    @property
    def input_schema(self) -> dict[str, Any]:
        budget = {
            "type": "integer",
            "minimum": MIN_BUDGET,
            "maximum": MAX_BUDGET,
            "default": self.default_budget,
            "description": "Never exceeded.",
        }
        schema: dict[str, Any] = {"type": "object", "properties": {**self.parameters, "tokenBudget": budget}}
        return {**schema, "required": list(self.required)} if self.required else schema

    def call(self, engine: Engine, arguments: Mapping[str, Any], format: str = "markdown") -> Reply:
        for name in arguments:
            if name not in self.parameters and name != "tokenBudget":
                known = [*self.parameters, "tokenBudget"]
                remedy = near(name, known).strip() or f"Use {', '.join(known)}."
                raise RequestError(f"Unknown argument {echo(name)}.", remedy, code="unknown_argument")
        stated = arguments.get("tokenBudget")
        budget = checked_budget(self.default_budget if stated is None else stated)
        call = Call(engine, arguments, engine.usable(budget), format)
        for name in self.required:
            if name != "query" and not call.text(name):
                raise RequestError(f"{name} is missing.", "Call again with it.", code="missing_argument")
        return self.run(call)


def refusal(error: DocBudgetError, counter: TokenCounter, wrap: Callable[[str], str]) -> str:
    """The error as `wrap` presents its message, within the smallest budget."""
    room = MIN_BUDGET
    while counter.count(text := wrap(counter.clip(str(error), room))) > MIN_BUDGET:
        room -= 5
    return text
