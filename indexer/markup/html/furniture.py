"""Tells a page's own content from what its theme puts around and inside it."""

import re
from collections.abc import Iterable

from selectolax.lexbor import LexborNode

_UNSEEN = """script, style, noscript, template, svg, iframe, select, textarea, input, annotation,
    button:not([role=tab], [aria-expanded], .tablinks), [aria-hidden=true]:not([role=tabpanel], .tab-pane),
    .headerlink, .hash-link, .header-anchor, .sl-anchor-link, .linenos, .lineno, .line-numbers-wrapper,
    pre .gutter, td.gutter, td.lntd:first-child, .chroma .ln, [class*=language-] > span.lang, .sr-only,
    .footnote-backref, [data-footnote-backref], a[href^="#__codelineno"],
    .visually-hidden, .viewcode-link, .viewcode-back, .mkdocstrings-source, .doc-contents > details.quote"""
_NAVIGATION = """nav:not([role=tablist]), [role=navigation], [role=search], .breadcrumbs, .contents.topic,
    .theme-doc-toc-mobile, .theme-doc-toc-desktop, .theme-doc-version-badge, .theme-doc-footer,
    .md-content__button, .md-source-file, .md-feedback, .sphinxsidebar, .prev-next-area"""
_PAGE_FRAME = "body > header, body > footer, [role=banner], [role=contentinfo], #footer, .footer"
# Themes use these for menus, and authors for text.
_PERHAPS_MENUS = "header, footer, aside, form, .sidebar, #sidebar, .toc, #toc, .menu, .navbar"
_TEXT = "p, pre, table, dl, h1, h2, h3"


def remove_unseen(root: LexborNode) -> None:
    _remove(
        node for node in root.css(_UNSEEN) if node.tag not in ("body", "main") and not _is_named_button(node)
    )


def _is_named_button(node: LexborNode) -> bool:
    """One in a sentence is a word of it: "Click Deploy now"."""
    if node.tag != "button" or node.parent is None or node.parent.tag in ("pre", "code"):
        return False
    is_in_sentence = any(
        each and each.tag == "-text" and each.text().strip() for each in (node.prev, node.next)
    )
    return is_in_sentence and not re.fullmatch(r"h\d", node.parent.tag or "")


def main_content(body: LexborNode) -> LexborNode:
    """Changes the document."""
    landmarks = next((found for found in map(body.css, ("[role=main]", "main")) if len(found) == 1), None)
    main = landmarks[0] if landmarks else body
    remove_unseen(main)
    suspects = main.css(_NAVIGATION if landmarks else f"{_NAVIGATION}, {_PAGE_FRAME}")
    suspects += filter(_is_menu, main.css(_PERHAPS_MENUS))
    titles = main.css("h1")
    # A class for the layout may be on an element around the whole text.
    kept = {main.mem_id, *(_lineage(titles[0]) if len(titles) == 1 else ())}
    _remove(node for node in suspects if node.mem_id not in kept)
    for selector in ("#content", "article"):
        inner = main.css_first(selector)
        if inner and 0 < len(inner.css(_TEXT)) == len(main.css(_TEXT)):
            main = inner
    return main


def _is_menu(node: LexborNode) -> bool:
    length = len(node.text(strip=True))
    if node.tag in ("form", "footer"):
        is_note = node.parent is not None and node.parent.tag in ("blockquote", "figure")
        return not is_note and not node.css_first("h1, h2, h3, pre, table") and length < 500
    linked = sum(len(link.text(strip=True)) for link in node.css("a[href]"))
    is_note = node.css_matches(".footnote, .citation, .admonition, .starlight-aside")
    return not is_note and 2 * linked > length


def _lineage(node: LexborNode | None) -> Iterable[int]:
    while node is not None:
        yield node.mem_id
        node = node.parent


def _remove(nodes: Iterable[LexborNode]) -> None:
    # Detached, not destroyed: one of them may be inside another.
    for node in list(nodes):
        node.decompose(recursive=False)
