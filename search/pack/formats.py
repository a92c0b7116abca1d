"""The two formats of an answer. Each is what the budget is counted on."""

from collections.abc import Callable
from dataclasses import dataclass, field

import orjson

from search.errors import RequestError
from search.pack.excerpt import Excerpt, Lead
from search.query.request import echo


@dataclass
class Content:
    excerpts: list[Excerpt] = field(default_factory=list)
    # Why the excerpts may not be what was asked for, which is read first; and how to get more.
    caveat: str = ""
    hint: str = ""
    more: list[Lead] = field(default_factory=list)
    cursor: str = ""

    @property
    def notice(self) -> str:
        return f"{self.caveat} {self.hint}".strip()


@dataclass(frozen=True)
class Format:
    name: str
    render: Callable[[Content], str]
    # A reader gets a page's numbered steps in their order. A program takes the first excerpt for the best.
    keeps_steps_in_order: bool
    # Estimates for the packer: tokens around the answer and around each excerpt, and the growth of text.
    answer_cost: int
    excerpt_cost: int
    inflation: float


def _markdown(content: Content) -> str:
    excerpts = (f"## {each.title}\n{each.url}\n{each.text}" for each in content.excerpts)
    more = content.more and "\n".join(["More:", *(f"- {each.title} {each.url}" for each in content.more)])
    cursor = content.cursor and f'Next results: cursor="{content.cursor}"'
    return "\n\n".join(
        filter(None, [content.caveat, *excerpts, more or "", f"{content.hint} {cursor}".strip()])
    )


def _json(content: Content) -> str:
    optional = {"notice": content.notice, "more": content.more, "cursor": content.cursor}
    return orjson.dumps(
        {"excerpts": content.excerpts, **{key: each for key, each in optional.items() if each}}
    ).decode()


FORMATS = {
    each.name: each
    for each in (Format("markdown", _markdown, True, 0, 0, 1.0), Format("json", _json, False, 6, 9, 1.04))
}


def checked_format(name: object) -> Format:
    if not isinstance(name, str) or name not in FORMATS:
        raise RequestError(f"Unknown format {echo(name)}.", "Use markdown or json.", code="invalid_format")
    return FORMATS[name]
