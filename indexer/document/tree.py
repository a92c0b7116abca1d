"""The document tree. Markdown, MDX, reStructuredText and HTML are all parsed to it."""

from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class Link:
    text: str
    # As written, or a `model.reference_to` the names that a cross-reference may stand for.
    target: str


@dataclass(frozen=True, slots=True)
class Anchor:
    """An id. Just before a heading or an API object it is that one's, else its section's."""

    name: str


# Text as an answer shows it: code in backticks and emphasis stay, and other markup is gone.
Inline = list[str | Link | Anchor]


@dataclass(frozen=True, slots=True)
class Heading:
    level: int
    source: str
    rendered: str  # what a generator makes the id from
    title: str
    # The id that the page gives it, where no generator has to work one out.
    anchor: str = ""
    # Whether it is written as `<h2>`.
    is_tag: bool = False
    # The number of the include that brought it into the page, or 0.
    inclusion: int = 0
    # Whether it is Markdown inside an element such as `<div markdown="1">`.
    is_in_html: bool = False


@dataclass(slots=True)
class Paragraph:
    content: Inline


@dataclass(slots=True)
class Code:
    text: str
    # As the author wrote them.
    language: str = ""
    title: str = ""


@dataclass(slots=True)
class Table:
    """A cell that spans rows stands in each of them."""

    header: list[Inline]
    rows: list[list[Inline]]


@dataclass(slots=True)
class ItemList:
    items: list[list["Node"]]
    # The first step's number, or None for bullets.
    start: int | None = None


@dataclass(slots=True)
class Admonition:
    """A heading inside it opens no section."""

    kind: str  # in lower case: note, warning, deprecated
    title: str
    children: list["Node"]


@dataclass(slots=True)
class Labelled:
    """A tab, a card, a step, a folded part, a documented field, or a term with its definition."""

    label: Inline
    children: list["Node"]


@dataclass(slots=True)
class Alternatives:
    """Tabs, or a group of samples: a reader needs only one of them."""

    choices: list[Labelled]


@dataclass(slots=True)
class ApiObject:
    kind: str  # function, class, method, attribute, exception, option
    name: str  # qualified: os.path.join
    signatures: list[str]
    anchor: str
    children: list["Node"]
    # The names of the signatures after the first.
    other_names: list[str] = field(default_factory=list)
    # As the fields of the same names in an `Entry`.
    exact_names: list[str] = field(default_factory=list)
    lineage: list[str] = field(default_factory=list)
    weight: float = 1.0


Node = (
    Heading | Anchor | Paragraph | Code | Table | ItemList | Admonition | Labelled | Alternatives | ApiObject
)
