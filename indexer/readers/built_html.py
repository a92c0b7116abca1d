"""Built HTML pages: the main content, under the page's own heading ids."""

from indexer.markup.html import element_sections, parse_html
from indexer.readers.page import Page, page_entries
from indexer.sites.links import page_link, web_address
from indexer.source_file import PassedOver, SourceFile
from search.index.languages import language_code
from search.index.model import Entry

_MAIN_CONTENT = ("main article", "[role=main]", "main", "article", "#content", "body")
_FURNITURE = """script, style, noscript, template, nav, footer, body > header, body > aside, form, svg,
    iframe, button:not([role=tab]), [role=navigation], [role=banner], [role=contentinfo], [aria-hidden=true],
    .headerlink, .hash-link, .header-anchor, .linenos, .sr-only, .sidebar, .toc, .breadcrumbs,
    .theme-doc-toc-mobile, .theme-doc-version-badge, .md-content__button, .md-source-file"""


def read_html(file: SourceFile) -> list[Entry]:
    document = parse_html(file.text)

    def attribute(selector: str, name: str) -> str:
        node = document.css_first(selector)
        return (node and node.attributes.get(name)) or ""

    if file.relative.name == "404.html" or attribute("meta[http-equiv=refresh i]", "content"):
        raise PassedOver("a redirect or a not-found page")
    # Inner nodes first: removing an outer one frees those inside it.
    for node in reversed({node.mem_id: node for node in document.css(_FURNITURE)}.values()):
        node.decompose()
    main = next((found[0] for found in map(document.css, _MAIN_CONTENT) if len(found) == 1), None)
    if file.text.lstrip().startswith(("{%", "{{", "{#")):
        raise PassedOver("a theme's template, not a page")
    if main is None:
        raise PassedOver("holds no text")
    sections = element_sections(main)
    title = document.css_first("title")
    route = str(file.relative).removesuffix("index.html") if file.relative.name == "index.html" else None
    page = Page(
        web_address(attribute("link[rel=canonical]", "href")).partition("#")[0] or page_link(file, route),
        sections,
        [""] * len(sections),
        title="" if main.css_first("h1") or not title else title.text(),
        description=attribute("meta[name=description]", "content"),
        language=language_code(attribute("html", "lang")),
    )
    return page_entries(file, page)
