"""The syntax of tags: those of HTML and JSX, Hugo's shortcodes, and the statements of templates."""

import re
from dataclasses import dataclass, field
from enum import StrEnum

from indexer.markup.html.parsing import tag_names


class Syntax(StrEnum):
    ELEMENT = "<"
    SHORTCODE = "{{"
    STATEMENT = "{%"
    COLONS = ":"
    SLASHES = "/"
    INDENTED = "!"


HTML_BLOCKS = tag_names(
    """address article aside blockquote body caption center dd details div dl dt fieldset figcaption figure
    footer form h1 h2 h3 h4 h5 h6 header hr html li main ol p pre section summary table tbody td tfoot th
    thead tr ul"""
)
HTML_PHRASES = tag_names(
    """a abbr b big br button cite code del dfn em font i img ins kbd label mark picture q s samp small span
    strike strong sub sup tt u var wbr"""
)
HTML_VOIDS = tag_names("br col embed hr img input link meta source track wbr")
WORDLESS = tag_names("audio head iframe nav noscript object script style svg video")
_HTML = HTML_BLOCKS | HTML_PHRASES | HTML_VOIDS | WORDLESS

_BRACES = r"\{[^{}]{0,4000}+\}"
for _ in range(4):
    _BRACES = rf"\{{(?:[^{{}}]{{1,4000}}+|{_BRACES}){{0,200}}+\}}"
_QUOTED = r""""[^"]{0,4000}+"|'[^']{0,4000}+'"""
_VALUE = rf"""{_QUOTED}|{_BRACES}|[^\s"'<>{{}}]{{1,400}}?(?=\s|/?>|$)"""
_NAME = r"[\w:@#.\[\]-]++"
_ELEMENT = re.compile(
    rf"<(/?)([A-Za-z][\w.-]*+)((?:\s++(?:{_NAME}(?:\s*+=\s*+(?:{_VALUE}))?|{_BRACES})){{0,50}}+)\s*+(/?)>"
)
_ARGUMENTS = rf"((?:{_QUOTED}|`[^`]{{0,4000}}+`|[^{{}}%>/-]++|(?!/?\s?-?[%>]\}})[%>/-]|{_BRACES}){{0,200}}+)"
_SHORTCODE = re.compile(rf"\{{\{{[<%]-?\s*+(/?)\s*+(\w(?:[\w.-]|/(?=\w))*+){_ARGUMENTS}(/?)\s?-?[%>]\}}\}}")
_STATEMENT = re.compile(rf"\{{%[-+]?\s*+(/|end_?)?(\w[\w-]*+){_ARGUMENTS}(/?)\s?-?%\}}")
_ATTRIBUTE = re.compile(rf"({_NAME})(?:\s*+=\s*+(`[^`]*+`|{_VALUE}))?|({_QUOTED})|{_BRACES}")
_POSITIONAL = re.compile(rf"""\s*(?:({_QUOTED})|([^\s="']++)(?!\s*=))""")
_CLOSING = re.compile(r"</([A-Za-z][\w.-]*)|\{\{[<%]-?\s*+/\s*+([\w./-]+)|\{%[-+]?\s*+(?:/|end_?)([\w-]+)")
_LITERAL = re.compile(r"""\{\s*(?:"([^"]*)"|'([^']*)'|`([^`]*)`|(-?[\d.]+|true|false|<.*>))\s*\}""", re.S)


@dataclass(slots=True)
class Tag:
    """Opens or closes a wrapper, in whatever dialect."""

    syntax: Syntax
    name: str
    # A first argument that has no name is under "".
    attributes: dict[str, str] = field(default_factory=dict)
    closes: bool = False
    is_empty: bool = False
    source: str = ""

    @property
    def key(self) -> str:
        """Equal for a tag and the one that closes it."""
        is_named = self.syntax not in (Syntax.COLONS, Syntax.SLASHES)
        return self.syntax + self.name if is_named else self.syntax

    @property
    def html_name(self) -> str:
        return self.name if self.syntax is Syntax.ELEMENT and self.name in _HTML else ""

    def get(self, *names: str) -> str:
        """The first of these attributes that has a value."""
        return next(filter(None, map(self.attributes.get, names)), "") if self.attributes else ""


def tag_at(text: str, position: int, end: int) -> Tag | None:
    if text[position] == "<":
        syntax, match = Syntax.ELEMENT, _ELEMENT.match(text, position, end)
    elif text.startswith("{{", position):
        syntax, match = Syntax.SHORTCODE, _SHORTCODE.match(text, position, end)
    else:
        syntax, match = Syntax.STATEMENT, _STATEMENT.match(text, position, end)
    if match is None:
        return None
    closes, name, arguments, is_empty = match.groups()
    values = attributes(arguments)
    if syntax is Syntax.ELEMENT:
        name = _element_name(name)
    elif first := _POSITIONAL.match(arguments):
        values[""] = first[2] or first[1][1:-1]
    return Tag(syntax, name, values, bool(closes), bool(is_empty), match[0])


def attributes(text: str) -> dict[str, str]:
    """One that has no value is "true". The value of a JSX expression is known only if it is a literal."""
    return {name.lower(): _value(value) for name, value, _ in _ATTRIBUTE.findall(text) if name}


def closing_keys(text: str) -> set[str]:
    keys = set()
    for element, shortcode, statement in set(_CLOSING.findall(text)):
        if element:
            keys.add(Syntax.ELEMENT + _element_name(element))
        else:
            keys.add(Syntax.SHORTCODE + shortcode if shortcode else Syntax.STATEMENT + statement)
    return keys


def _element_name(name: str) -> str:
    """`<BR>` is HTML, but `<Table>` is a component, and `<B>` or `<U>` most often a type."""
    return name.lower() if len(name) > 1 and name.isupper() and name.lower() in _HTML else name


def _value(written: str) -> str:
    if written.startswith("{"):
        literal = _LITERAL.fullmatch(written)
        return "".join(filter(None, literal.groups())) if literal else ""
    return written[1:-1] if written.startswith(('"', "'", "`")) else written or "true"
