"""The code in a `<pre>`, however a highlighter has marked it up."""

import re

from selectolax.lexbor import LexborNode

from indexer.document.tree import Code
from indexer.markup.html.parsing import attribute

_LINES = "div, p, li, tr, .line, .code-line, .token-line, [data-line]"
_OWN_CLASS = re.compile(r"(?:^|\s)(?:lang-|brush: ?|sourceCode (?=\w))([\w+#-]+)")
_LANGUAGE_CLASS = re.compile(r"(?:^|\s)(?:language|highlight(?:-source)?)-([\w+#-]+)")
_NO_LANGUAGE = ("default", "none", "text", "plain", "plaintext", "myst-ansi")
# Pygments puts numbered code in a table, inside the element that names the language.
_MOST_WRAPPERS = 8


def sample(pre: LexborNode) -> Code:
    language = _language(pre)
    return Code(code_text(pre), "" if language in _NO_LANGUAGE else language)


def code_text(pre: LexborNode) -> str:
    # Asciidoctor draws a callout's number, which is no part of the code that a reader copies.
    for mark in pre.css("i.conum, i.conum + b"):
        if mark.prev is not None and mark.prev.is_text_node:
            mark.prev.replace_with((mark.prev.text_content or "").rstrip(" "))
        mark.decompose(recursive=False)
    for line_break in pre.css("br"):
        line_break.replace_with("\n")
    lines = [each for each in pre.css(_LINES) if each.mem_id != pre.mem_id and len(each.css(_LINES)) == 1]
    in_a_row = [each for each in pre.iter() if each.tag == "code" and each.next and each.next.tag == "code"]
    for line in lines or in_a_row:
        if not line.text().endswith("\n") and not _text_after(line, pre).startswith("\n"):
            line.insert_after("\n")
    return pre.text()


def _text_after(node: LexborNode, pre: LexborNode) -> str:
    while node.next is None and node.parent is not None and node.parent.mem_id != pre.mem_id:
        node = node.parent
    return (node.next and node.next.text_content) or ""


def _language(pre: LexborNode) -> str:
    around = [pre.css_first("code") or pre, pre]
    while (
        len(around) < _MOST_WRAPPERS and (parent := around[-1].parent) and parent.tag not in ("body", "html")
    ):
        around.append(parent)
    for position, node in enumerate(around):
        names = attribute(node, "class")
        named = _LANGUAGE_CLASS.search(names) or (_OWN_CLASS.search(names) if position < 2 else None)
        stated = (attribute(node, "data-language") or attribute(node, "data-lang")) if position < 3 else ""
        if stated or named:
            return stated or (named[1] if named else "")
    return ""
