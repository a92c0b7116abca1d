"""How site generators mark admonitions and tabs in the HTML that they build."""

import re

from selectolax.lexbor import LexborNode

from indexer.markup.html.parsing import attribute, classes, elements, visible

# The gravest first, since a theme may add a general class to a particular one.
_KINDS = (
    *("danger", "warning", "caution", "important", "attention", "deprecated", "versionremoved", "error"),
    *("tip", "hint", "seealso", "versionadded", "versionchanged", "info", "note"),
)
_BOX_WORDS = {"admonition", "admonitionblock", "alert", "callout", "aside", "notice", "notecard"}
_PART_WORDS = {"title", "heading", "header", "content", "body", "icon", "container", "text"}
_BOX_TAGS = ("div", "aside", "section", "blockquote", "details", "p")
_TITLE_CLASS = re.compile(r"title|heading|header", re.IGNORECASE)
_TAB_SETS = {"sd-tab-set", "tab-set", "tabbed-set", "vp-code-group"}
_TAB_LABELS = {"sd-tab-label", "tab-label"}
_PANELS = {"sd-tab-content", "tabbed-block", "tab-pane"}


def admonition_kind(tag: str, class_names: str) -> str:
    """Empty for an element that is no admonition."""
    names = class_names.lower().split()
    if tag not in _BOX_TAGS:
        return ""
    # Sphinx makes a class of an admonition's own title, which may hold any word.
    words = set(names if "admonition" in names else re.split(r"[\s_-]+", class_names.lower()))
    is_box = "custom-block" in names or (words & _BOX_WORDS and not words & _PART_WORDS)
    stated = words if is_box else names
    return next((kind for kind in _KINDS if kind in stated), "note" if is_box else "").removeprefix("version")


def take_title(box: LexborNode) -> str:
    """Removes an admonition's title from it, and gives its text."""
    title = first = next(elements(box), None)
    if first is not None and first.tag != "summary" and not _TITLE_CLASS.search(attribute(first, "class")):
        # `Deprecated since version 3.2:` opens the first paragraph.
        title = next((each for each in elements(first) if "versionmodified" in classes(each)), None)
    if title is None:
        return attribute(box, "aria-label")
    text = visible(title.text()).strip().removesuffix(":")
    title.decompose(recursive=False)
    return text[:1].upper() + text[1:] if text.lower() in _KINDS else text


def callout_notes(table: LexborNode) -> list[LexborNode]:
    """The cells in which Asciidoctor explains the numbered lines of a sample."""
    rows = (row for part in elements(table) for row in elements(part)) if _is_in(table, "colist") else ()
    return [cell for row in rows for cell in list(elements(row))[1:]]


def tab_part(node: LexborNode, role: str, names: list[str]) -> str:
    """`set`, `label` or `panel`, or nothing."""
    if role == "tablist" or not _TAB_SETS.isdisjoint(names):
        return "set"
    if role == "tab" or not _TAB_LABELS.isdisjoint(names):
        return "label"
    if role == "tabpanel" or not _PANELS.isdisjoint(names):
        return "panel"
    if node.tag == "label":
        return "label" if _is_in(node, "tabbed-labels", "tabbed-set", "tabs") else ""
    if "tab-content" in names or "tabbed-content" in names:
        # In Material's newer tabs and in Bootstrap's, this class is around all the panels.
        is_panel = _is_in(node, "tab-set", "tabbed-set") and not _is_in(node, "tabbed-alternate")
        return "panel" if is_panel else ""
    is_sample = bool(names) and names[0].startswith("language-")
    return "panel" if is_sample and _is_in(node, "blocks") else ""


def _is_in(node: LexborNode, *names: str) -> bool:
    return node.parent is not None and not set(names).isdisjoint(classes(node.parent))
