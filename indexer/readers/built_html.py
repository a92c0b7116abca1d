"""HTML pages: the main content, under the page's own heading ids."""

import re

from selectolax.lexbor import LexborHTMLParser

from indexer.markup.html.elements import element_nodes
from indexer.markup.html.furniture import main_content
from indexer.markup.html.parsing import attribute, parse_html
from indexer.markup.page import prepared_html
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link, page_url, web_address
from indexer.sites.source_file import SourceFile
from indexer.sources.front_matter import split_front_matter
from indexer.sources.tree_file import PassedOver
from search.index.model import Entry
from search.text.languages import language_code

_SHORTCODE = re.compile(r"\{\{[<%][^{}]*[%>]\}\}")
_GENERATED_INDEX = re.compile(r"genindex(?:-.+)?|(?:\w+-)?modindex")
# A guide may be named `search` too.
_SEARCH_RESULTS = "#search-results, #mkdocs-search-results, script[src*=searchtools]"


def read_html(file: SourceFile) -> list[Entry]:
    stated, text, _ = split_front_matter(file.text, file, file.path)
    front = file.site.settings_of(file, stated) if file.site.has_html_sources and file.place else stated
    if stated and file.site.has_html_sources:
        text = prepared_html(text, file, front)
    if not stated and text.lstrip().startswith(("{%", "{{", "{#")):
        raise PassedOver("a theme's template, not a page")
    document = parse_html(_SHORTCODE.sub(" ", text) if file.site.has_html_sources else text)
    _check_is_a_page(file, document)
    if document.body is None:
        raise PassedOver("holds no text")
    title = document.css_first("head > title")
    canonical = web_address(attribute(document.css_first("link[rel=canonical i]"), "href"))
    route = str(file.relative).removesuffix("index.html") if file.relative.name == "index.html" else None
    url = page_url(file, front) if file.site.has_html_sources else page_link(file, route)
    main = main_content(document.body)
    page = Page(
        canonical.partition("#")[0] or url,
        element_nodes(main),
        title="" if main.css_first("h1") or not title else title.text(),
        description=_meta(document, "description"),
        language=language_code(attribute(document.root, "lang")),
        keywords=_meta(document, "keywords").split(","),
        front=front,
    )
    return page_entries(file, page)


def _meta(document: LexborHTMLParser, name: str) -> str:
    return attribute(document.css_first(f"meta[name={name} i]"), "content")


def _check_is_a_page(file: SourceFile, document: LexborHTMLParser) -> None:
    refresh = attribute(document.css_first("meta[http-equiv=refresh i]"), "content")
    # With a delay and no address, the page only reloads itself.
    if file.relative.name == "404.html" or re.search("[;,] *\\S", refresh):
        raise PassedOver("a redirect or a not-found page")
    if not file.required and re.search(r"\b(?:noindex|none)\b", _meta(document, "robots"), re.IGNORECASE):
        raise PassedOver("marked noindex")
    name = file.relative.parent.name if file.relative.stem == "index" else file.relative.stem
    if _GENERATED_INDEX.fullmatch(name) or (name == "search" and document.css_first(_SEARCH_RESULTS)):
        raise PassedOver("a generated index or search page")
