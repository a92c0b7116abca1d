"""Entries, and the pieces that their text is made of. Both are stored, so fields are only ever added."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, field, fields
from enum import IntEnum
from typing import Any, Literal, NamedTuple, get_args

Kind = Literal["operation", "error", "resource"]
KINDS: tuple[Kind, ...] = get_args(Kind)
# Opens the line of an error that lists its operations.
RAISED_BY = "Raised by: "


class Form(IntEnum):
    """How a piece joins the one before it."""

    LINE = 0  # opens a paragraph
    CONTINUATION = 1  # goes on in the same line, and carries its own leading space
    ITEM = 2  # opens a list item, marker and indentation included
    HEADER = 3  # a table's header and rule
    ROW = 4
    FENCE = 5  # the opening line of a code block
    CODE = 6  # carries its own line ends


class Piece(NamedTuple):
    """The smallest text that an answer takes or leaves."""

    text: str
    form: Form = Form.LINE


class Label(NamedTuple):
    """What an excerpt needs of its entry, which is much quicker to read than the entry."""

    kind: Kind
    title: str
    name: str
    url: str
    language: str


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

    @property
    def route(self) -> str:
        return f"{self.method} {self.path}" if self.path else ""


@dataclass
class Entry:
    """An operation, an error or a section: what one excerpt is taken from."""

    kind: Kind
    # A heading, `METHOD /path`, a tool's name or a code: what is left when the title shrinks.
    name: str
    url: str
    pieces: list[Piece] = field(default_factory=list)
    page_title: str = ""
    # Other names that find this entry exactly. Those of an operation or an error show in its title.
    aliases: list[str] = field(default_factory=list)
    # Searched but not shown: enclosing headings, tags, a page's description.
    context: str = ""
    language: str = ""
    version: str = ""
    in_default_version: bool = True
    weight: float = 1.0
    # A changelog, a schema or a deprecated operation, which names things that others explain.
    is_secondary: bool = False
    # Equal for a page and its translations.
    translation_key: str = ""
    # Whether the link is only the address of a spec or a catalogue, with the name as its fragment.
    links_to_data_file: bool = False
    heading_level: int = 0
    operation: Operation | None = None
    skill: str = ""
    skill_file: str = ""
    skill_description: str = ""
    # Kept for `indexer check`: where the text links to, and the other ids that it defines.
    links: list[str] = field(default_factory=list)
    anchors: list[str] = field(default_factory=list)
    file: str = ""

    @property
    def title(self) -> str:
        if self.kind != "resource":
            return f"{self.name} ({', '.join(self.aliases)})" if self.aliases else self.name
        return f"{self.page_title} › {self.name}" if self.page_title not in ("", self.name) else self.name

    @property
    def page_url(self) -> str:
        return self.url.partition("#")[0]

    @property
    def label(self) -> Label:
        return Label(self.kind, self.title, self.name, self.url, self.language)

    def to_record(self, passages: int) -> dict[str, Any]:
        """The fields that differ from their defaults, and the number of passages that hold the pieces."""
        changed = {name: value for name, value in vars(self).items() if value != _DEFAULTS[name]}
        changed.pop("pieces", None)
        return {**changed, "passages": passages}

    @classmethod
    def from_record(cls, record: dict[str, Any]) -> "Entry":
        values = record.copy()
        values.pop("passages", None)
        if "operation" in values:
            values["operation"] = Operation(**values["operation"])
        return cls(**values)


_DEFAULTS = {
    each.name: each.default if each.default_factory is MISSING else each.default_factory()
    for each in fields(Entry)
}
_LONGEST_LEAD_IN = 160


def prerequisites(pieces: Sequence[Piece], kind: Kind) -> list[int]:
    """For each piece, the position of the earlier one that it cannot be read without, or -1."""
    is_reference = kind != "resource"
    found: list[int] = []
    line_start = opener = -1
    open_items: list[tuple[int, int]] = []
    for position, (text, form) in enumerate(pieces):
        # An operation or an error always shows the line that it opens with.
        needed = 0 if is_reference and position else -1
        if form == Form.CONTINUATION:
            if is_reference or pieces[line_start].form == Form.ROW:
                needed = line_start
        elif form in (Form.ROW, Form.CODE):
            needed = opener
        elif form == Form.ITEM:
            indent = len(text) - len(text.lstrip())
            while open_items and open_items[-1][0] >= indent:
                open_items.pop()
            if open_items and len(pieces[open_items[-1][1]].text) <= _LONGEST_LEAD_IN:
                needed = open_items[-1][1]
            open_items.append((indent, position))
        elif form == Form.LINE:
            open_items.clear()
        else:
            opener = position
        if form != Form.CONTINUATION:
            line_start = position
        if pieces[line_start].form == Form.LINE and text.endswith((":", "：")):
            open_items = [(-1, position)]
        found.append(needed)
    return found
