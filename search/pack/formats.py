"""The two forms of an answer. Each is what the budget is counted on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import orjson

from search.errors import RequestError
from search.pack.excerpt import Excerpt
from search.query.request import echo


@dataclass(frozen=True)
class Format:
    render: Callable[[Sequence[Excerpt], str], str]
    # Estimates for the packer: tokens around the answer and around each excerpt, and the growth of text.
    answer_cost: int
    excerpt_cost: int
    inflation: float


def _markdown(excerpts: Sequence[Excerpt], notice: str) -> str:
    blocks = [f"## {each.title}\n{each.url}\n{each.text}" for each in excerpts]
    return "\n\n".join([*blocks, notice] if notice else blocks)


def _json(excerpts: Sequence[Excerpt], notice: str) -> str:
    return orjson.dumps(
        {"excerpts": excerpts, "notice": notice} if notice else {"excerpts": excerpts}
    ).decode()


FORMATS = {"markdown": Format(_markdown, 0, 0, 1.0), "json": Format(_json, 6, 9, 1.04)}


def checked_format(name: object) -> Format:
    if not isinstance(name, str) or name not in FORMATS:
        raise RequestError(f"Unknown format {echo(name)}.", "Use markdown or json.", code="invalid_format")
    return FORMATS[name]
