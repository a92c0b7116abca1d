"""Entries, and the pieces that their text is made of. Both are stored, so fields are only ever added."""

from collections.abc import Sequence
from dataclasses import MISSING, dataclass, field, fields
from enum import IntEnum
from typing import Any, Literal, NamedTuple, NewType, get_args
from urllib.parse import unquote

from search.index.operation import Operation
from search.index.urls import split_anchor

# An entry's number in its index, from 0 in the order of the build.
EntryNumber = NewType("EntryNumber", int)
Kind = Literal["operation", "error", "resource"]
KINDS: tuple[Kind, ...] = get_args(Kind)
OPERATION, ERROR, RESOURCE = range(len(KINDS))
TITLE_SEPARATOR = " › "


class Form(IntEnum):
    """How a piece joins the one before it."""

    LINE = 0  # opens a paragraph
    CONTINUATION = 1  # goes on in the same line, and carries its own leading space
    ITEM = 2  # opens a list item, marker and indentation included
    HEADER = 3  # a table's header and rule
    ROW = 4
    FENCE = 5  # the opening line of a code block
    CODE = 6  # carries its own line ends


class Role(IntEnum):
    """What a piece is to an API entry, whose pieces are stored in the order in which they are wanted."""

    TEXT = 0
    SUMMARY = 1  # also an error's cause and next call, and an API object's signature
    REQUIRED = 2  # one required input for each piece that is no continuation
    ACCESS = 3  # the server and the authentication, which an answer says once
    EXAMPLE = 4
    OPTIONAL = 5
    RESPONSE = 6
    RAISERS = 7  # the operations that an error names first
    MORE_RAISERS = 8  # the others, which only a read shows
    OPENING = 9  # the first sentences and the warnings of an operation's guide


class Grouping(IntEnum):
    INTRODUCTION = 0  # a sentence or a label, then the list, table, sample or text that it introduces
    LIST = 1
    STEPS = 2
    NOTE = 3  # an admonition, from its label on
    WARNING = 4  # one that a reader must not miss
    ALTERNATIVES = 5
    CHOICE = 6  # one of those, from its label on
    SAMPLE = 7  # a fence and its code


class Group(NamedTuple):
    """Pieces that belong together: the one that opens the group, and those straight after it."""

    grouping: Grouping
    size: int
    # Of a choice or a sample, as `code_languages.code_language` names it.
    language: str = ""


# A `Piece`, or its first fields as they are stored: at least the text and the form.
PieceRecord = Sequence[Any]


class Piece(NamedTuple):
    """The smallest text that an answer takes or leaves."""

    text: str
    form: Form = Form.LINE
    role: Role = Role.TEXT
    # The outermost first. Groups nest, and end within their entry.
    opens: tuple[Group, ...] = ()
    # The targets of the internal links in it: as written, or made by `reference_to`.
    links: tuple[str, ...] = ()
    # How many list items an item is indented under.
    depth: int = 0
    # It ends in a colon, and so promises what follows.
    announces: bool = False
    # It is a phrase in bold that stands for a heading.
    is_label: bool = False
    # It is a link in no sentence, as in a table of contents.
    is_bare_link: bool = False

    def to_record(self) -> PieceRecord:
        """Most pieces state only a text and a form, so defaults at the end are left out."""
        if not any(self[2:]):
            return self[:2]
        record = list(self)
        while not record[-1]:
            record.pop()
        return record

    @classmethod
    def from_record(cls, record: PieceRecord) -> "Piece":
        stored = cls(*record)
        opens = tuple(Group(Grouping(grouping), size, language) for grouping, size, language in stored.opens)
        return stored._replace(
            form=Form(stored.form), role=Role(stored.role), opens=opens, links=tuple(stored.links)
        )


REFERENCE = "ref:"


def reference_to(*anchors: str) -> str:
    """A link to the first of these anchors that any page of the source defines."""
    return REFERENCE + " ".join(anchors)


class Label(NamedTuple):
    """What an excerpt needs of its entry, which is much quicker to read than the entry."""

    kind: Kind
    title: str
    short_title: str
    url: str
    language: str
    source: str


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
    # Searched but not shown: an operation's tags, a page's description. In format 1, `headings` too.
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
    # The internal links that no piece holds, such as a heading's. In format 1, all of them.
    links: list[str] = field(default_factory=list)
    # The ids that it defines besides its link's.
    anchors: list[str] = field(default_factory=list)
    file: str = ""
    # The headings that enclose it, the outermost first, without the page's title.
    headings: list[str] = field(default_factory=list)
    # How many entries of its page come before it.
    place: int = 0
    # The front matter's keywords and tags, on the page's first entry with text.
    keywords: list[str] = field(default_factory=list)
    # Of an API object: function, class, method and the like. Its qualified names are its aliases.
    object_kind: str = ""
    # `METHOD /path`, when a section is about that one route.
    route: str = ""
    # The name of the product whose documentation this is, and which of the build's sites holds it.
    source: str = ""
    site: str = ""
    # A resource that is made from data and asked for by name: a schema, or a resource of an MCP server.
    is_resource_card: bool = False
    # Searched but never shown: what its owner says that it answers, and those that it comes first for.
    questions: list[str] = field(default_factory=list)
    pinned_for: list[str] = field(default_factory=list)
    # Further names of an API object, which find it when asked for whole. They are not searched as words.
    exact_names: list[str] = field(default_factory=list)
    # Of a class: the name that its members are listed under, then those of the classes it inherits from.
    lineage: list[str] = field(default_factory=list)

    @property
    def is_card(self) -> bool:
        return self.kind == "operation" or self.is_resource_card

    @property
    def is_section(self) -> bool:
        return self.kind == "resource" and not self.object_kind and not self.is_resource_card

    @property
    def title_parts(self) -> list[str]:
        """A section is titled with all the headings above it: any of them may be what limits its scope."""
        if self.kind != "resource":
            return [f"{self.name} ({', '.join(self.aliases)})" if self.aliases else self.name]
        parents = [] if self.object_kind else [self.page_title, *self.headings]
        return [*(each for each in dict.fromkeys(parents) if each not in ("", self.name)), self.name]

    @property
    def title(self) -> str:
        return TITLE_SEPARATOR.join(self.title_parts)

    @property
    def page_url(self) -> str:
        return split_anchor(self.url)[0]

    @property
    def anchor(self) -> str:
        return unquote(split_anchor(self.url)[1])

    @property
    def all_links(self) -> list[str]:
        return [*self.links, *(link for piece in self.pieces for link in piece.links)]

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
