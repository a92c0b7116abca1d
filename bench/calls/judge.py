"""Holds each operation's answers against what its API asks of a call."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from jsonschema import Draft202012Validator, SchemaError

from bench.calls.named import NamedCall, named_calls
from bench.calls.specs import Expected, expectations
from indexer.api.inputs import WHOLE_BODY
from search.docsearch import Engine
from search.query.request import MAX_BUDGET, MIN_BUDGET
from search.tools.catalogue import TOOLS

CHECKS = ("required", "server", "auth", "schema", "example")
_HINT = re.compile(r"\n\nCut for budget\..*\Z")


@dataclass
class Tally:
    asked: Counter[str] = field(default_factory=Counter)
    passed: Counter[str] = field(default_factory=Counter)
    # Operations whose schema no example can pass, or whose own example is wrong, count apart.
    spec_faults: list[str] = field(default_factory=list)
    remaining: list[str] = field(default_factory=list)

    def note(self, check: str, name: str, fault: str) -> None:
        self.asked[check] += 1
        self.passed[check] += not fault
        self.remaining += [f"{name}: {check}: {fault[:200]}"] * bool(fault)

    def share(self, check: str) -> str:
        return f"{self.passed[check]}/{self.asked[check]}" if self.asked[check] else "not stated"


def judge(spec: Path, engine: Engine, budget: int = 600) -> Tally:
    """`engine` serves an index of that spec."""

    def answer(tool: str, **arguments: str) -> str:
        return TOOLS[tool].call(engine, {**arguments, "tokenBudget": budget}).text

    tally = Tally()
    if (calls := named_calls(spec)) is not None:
        for call in calls:
            _judge_named(call, engine, answer("describe_api", name=call.title), tally)
        return tally
    tools = dict(_toolsets(engine))
    for expected in expectations(spec):
        cards = (
            answer("describe_api", name=expected.name),
            answer("documentation_search", query=expected.name),
        )
        _judge_cards(expected, cards, tally)
        _judge_tool(expected, *tools[expected.name], tally)
    return tally


def _judge_named(call: NamedCall, engine: Engine, card: str, tally: Tally) -> None:
    """Its example is taken from the card, as it is printed."""
    for name, titles in call.names.items():
        text = TOOLS["documentation_search"].call(engine, {"query": name, "tokenBudget": MIN_BUDGET}).text
        first = next(iter(re.findall(r"(?m)^## (.*)", text)), "nothing")
        tally.note("first", name, "" if first in titles else f"{first} comes first")
    missing = [
        each for each in call.required if not re.search(rf"(?m)^- {re.escape(each)} \(.*\brequired", card)
    ]
    tally.note("required", call.title, f"lacks {', '.join(missing)}" if missing else "")
    if call.fault:
        example = re.search(r"(?m)^Example: (.*)", card)
        tally.note("example", call.title, call.fault(example[1]) if example else "the card has none")


def _judge_cards(expected: Expected, cards: tuple[str, str], tally: Tally) -> None:
    """The card of `describe_api` and that of a search must both hold it."""
    required = [rf"(?m)^- (\S+\.)?{re.escape(name)} \(.*\brequired\b" for name in expected.required]
    wanted = {
        "required": required,
        "server": [rf"(?m)^Server: .*{re.escape(url)}" for url in expected.servers[:1]],
        "auth": [rf"(?mi)^Auth: .*{re.escape(word)}" for word in expected.credentials],
    }
    for check, patterns in wanted.items():
        if patterns or check == "required":
            missing = [each for each in patterns if not all(re.search(each, card) for card in cards)]
            tally.note(check, expected.name, f"lacks {len(missing)}, as {missing[0]}" if missing else "")


def _judge_tool(expected: Expected, schema: dict[str, Any], arguments: dict[str, Any], tally: Tally) -> None:
    try:
        Draft202012Validator.check_schema(schema)
    except SchemaError as error:
        tally.note("schema", expected.name, error.message)
        return
    tally.note("schema", expected.name, "")
    own_faults = (error.message for error in Draft202012Validator(schema).iter_errors(arguments))
    body_key = next((key for key, each in schema.get("properties", {}).items() if _is_body(each)), "")
    fault = next(expected.faults(arguments, body_key), "") or next(own_faults, "")
    if fault and expected.has_only_wrong_examples():
        tally.spec_faults.append(f"{expected.name}: {fault[:200]}")
    else:
        tally.note("example", expected.name, fault)


def _is_body(schema: Any) -> bool:
    return isinstance(schema, dict) and schema.get("description") == WHOLE_BODY


def _toolsets(engine: Engine) -> Iterator[tuple[str, tuple[Any, Any]]]:
    """Each tool's or route's input schema and example arguments, as `toolset_read` gives them."""
    for listed in _all_pages(engine).splitlines():
        for block in re.split(r"(?m)^## ", _all_pages(engine, domain=listed.rpartition(":")[0]))[1:]:
            # A webhook has no call.
            if "Example call: " in block:
                parts = re.split(r"\n?(?:Input schema|Example call|Output keys): ", block)
                schema, call = (json.loads(each.replace("\n", "")) for each in (parts[1], parts[2]))
                yield block.partition("\n")[0].partition(" (")[0], (schema, call["arguments"])


def _all_pages(engine: Engine, **arguments: str) -> str:
    texts, cursor = [], ""
    while True:
        reply = TOOLS["toolset_read"].call(engine, {**arguments, "tokenBudget": MAX_BUDGET, "cursor": cursor})
        texts.append(_HINT.sub("", reply.text))
        if not (cursor := reply.next_cursor):
            return "\n".join(texts)
