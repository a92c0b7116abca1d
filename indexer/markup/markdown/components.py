"""What a wrapper means, whichever dialect writes it: `<Note>`, `:::note`, `{{% note %}}` or `!!! note`."""

import re
from enum import Enum, auto

from indexer.markup.markdown.tags import HTML_BLOCKS, WORDLESS, Syntax, Tag


class Kind(Enum):
    CALLOUT = auto()
    TABS = auto()
    CODE_GROUP = auto()
    TAB = auto()
    STEPS = auto()
    LIST = auto()
    ITEM = auto()
    HEADING = auto()
    DETAILS = auto()
    SUMMARY = auto()
    WORDLESS = auto()
    # An HTML element that only parts paragraphs.
    DIVISION = auto()
    OTHER = auto()


CALLOUTS = frozenset(
    """attention bug caution check danger deprecated error failure hint important info note success tip
    warn warning""".split()  # noqa: SIM905
)
_KINDS = {
    name: kind
    for kind, names in {
        Kind.CALLOUT: " ".join(CALLOUTS) + " admonition alert aside callout notice",
        Kind.TABS: "tabs tabpane tabgroup tabset tablist",
        Kind.CODE_GROUP: "codegroup codeblocks codetabs requestexample",
        Kind.TAB: "tab tabitem tabsitem tabstab tabpanel codetab codegroupitem",
        Kind.STEPS: "steps stepper",
        Kind.WORDLESS: "head comment icon",
    }.items()
    for name in names.split()
}
_HTML_KINDS = {
    **dict.fromkeys(HTML_BLOCKS, Kind.DIVISION),
    **dict.fromkeys(WORDLESS, Kind.WORDLESS),
    **{f"h{level}": Kind.HEADING for level in range(1, 7)},
    "ul": Kind.LIST,
    "ol": Kind.LIST,
    "li": Kind.ITEM,
    "details": Kind.DETAILS,
    "summary": Kind.SUMMARY,
}
# What `:::name` may be besides a callout, which authors name freely.
_PLAIN_CONTAINERS = frozenset(
    "caption card details div grid html image moniker raw row column v-pre video zone".split()  # noqa: SIM905
)
_SYNONYMS = {"warn": "warning"}
_LABELS = ("title", "label", "header", "heading", "summary", "caption", "term", "question", "name")
_FIELDS = ("name", "path", "query", "body", "header")
_FACTS = ("default", "since", "version")
_FLAGS = ("required", "optional", "deprecated")
_SETTING_NAME = re.compile(
    r"class|style|colou?r|icon|size|width|height|margin|padding|align|font|src|href|url|link|path|file|image"
    r"|^(?:id|key|alt|rel|ui|d|to|type|variant|theme|code|lang|language|allow|sandbox|viewbox|transform)$"
    r"|^(?:on[a-z]{4,}$|data-|aria-|v-|[:@#])"
)
_WORDS = re.compile(
    r"(?!.*(?:=>|[{}]))(?=.*[^\W\d_]{2})(?:\S+\s+\S|[A-Z][a-z]+\.?$|[^\x00-\x7f]{2})", re.DOTALL
)


def kind_of(tag: Tag) -> Kind:
    if name := tag.html_name:
        kind = _HTML_KINDS.get(name, Kind.OTHER)
        return Kind.CALLOUT if kind is Kind.DIVISION and _stated_callout(tag) else kind
    if tag.syntax in (Syntax.COLONS, Syntax.SLASHES, Syntax.INDENTED):
        is_plain = tag.name in _PLAIN_CONTAINERS or not tag.name.isalpha()
        return _named_kind(tag.name) or (Kind.OTHER if is_plain else Kind.CALLOUT)
    return Kind.HEADING if heading_level(tag) else _named_kind(tag.name) or Kind.OTHER


def heading_level(tag: Tag) -> int:
    """Of `<h2>` or `<Heading as="h2">`, else 0."""
    name = tag.html_name or tag.get("as")
    return int(name[1]) if _HTML_KINDS.get(name) is Kind.HEADING else 0


def is_block(tag: Tag) -> bool:
    """Whether it parts paragraphs wherever it stands."""
    return kind_of(tag) not in (Kind.OTHER, Kind.WORDLESS)


def is_known_name(name: str) -> bool:
    return name in _PLAIN_CONTAINERS or _named_kind(name) is not None


def callout_kind(tag: Tag) -> str:
    name = tag.name.lower()
    is_generic = name in ("admonition", "alert", "aside", "callout", "hint", "notice") or tag.html_name
    kind = (_stated_callout(tag) or ("hint" if name == "hint" else "note")) if is_generic else name
    return _SYNONYMS.get(kind, kind)


def label_of(tag: Tag) -> str:
    """The Markdown that names it: a title, or a field with its type, after a route's method."""
    if tag.html_name or not tag.attributes:
        return ""
    kind = kind_of(tag)
    if kind is Kind.TAB:
        return tag.get(*_LABELS, "tab", "tabname", "", "value", "lang")
    if kind in (Kind.TABS, Kind.CODE_GROUP, Kind.WORDLESS):
        return tag.get("title")
    label = tag.get(*_LABELS, *_FIELDS, "text", "endpoint", "route", "date") or (
        method_of(tag) and tag.get("url")
    )
    if not label and tag.name.lower() in ("details", "expand", "collapse"):
        label = tag.get("")
    facts = [tag.get("type")] if label and label == tag.get(*_FIELDS) and kind is Kind.OTHER else []
    facts += (flag for flag in _FLAGS if tag.get(flag) == "true")
    facts += (f"{name}: {tag.get(name)}" for name in _FACTS if tag.get(name) and label)
    stated = ", ".join(filter(None, facts))
    return " ".join(filter(None, [label and method_of(tag), label, stated and f"({stated})"]))


def method_of(tag: Tag) -> str:
    return "" if tag.html_name else tag.get("method", "verb").upper()


def description_of(tag: Tag) -> str:
    return "" if tag.html_name else tag.get("description", "subtitle", "tip", "tooltip", "message")


def wording_of(tag: Tag) -> list[str]:
    """The words in the other attributes of a site's own component. A setting is one word, a path or code."""
    if (
        tag.html_name
        or tag.syntax not in (Syntax.ELEMENT, Syntax.SHORTCODE)
        or kind_of(tag) is not Kind.OTHER
    ):
        return []
    shown = f"{label_of(tag)} {description_of(tag)}"
    values = (value for name, value in tag.attributes.items() if name and not _SETTING_NAME.search(name))
    return [each for each in dict.fromkeys(values) if _WORDS.match(each) and each not in shown]


def target_of(tag: Tag) -> str:
    return tag.get("href") if tag.html_name else tag.get("href", "to", "link", "url")


def anchor_of(tag: Tag) -> str:
    if tag.name.lower() in ("a", "anchor"):
        return tag.get("id", "name", "")
    # On a player or an embed, `id` names what it plays.
    return "" if tag.is_empty and not (tag.html_name or label_of(tag)) else tag.get("id")


def _named_kind(name: str) -> Kind | None:
    return _KINDS.get(re.sub("[-_.]", "", name.lower()))


def _stated_callout(tag: Tag) -> str:
    names = (
        ("class", "classname")
        if tag.html_name
        else ("type", "kind", "variant", "intent", "style", "color", "")
    )
    for name in names:
        for word in tag.get(name).lower().split():
            if (kind := word.removeprefix("alert-").removeprefix("callout-")) in CALLOUTS:
                return kind
    return ""
