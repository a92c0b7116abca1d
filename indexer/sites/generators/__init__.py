"""One module for each generator. To add one, subclass `Site` and list it here."""

from indexer.sites.generators.docfx import DocFx
from indexer.sites.generators.docsify import Docsify
from indexer.sites.generators.docus import Docus
from indexer.sites.generators.docusaurus import Docusaurus
from indexer.sites.generators.fern import Fern
from indexer.sites.generators.fumadocs import Fumadocs
from indexer.sites.generators.gitbook import GitBook
from indexer.sites.generators.github import GitHub
from indexer.sites.generators.hugo import Hugo
from indexer.sites.generators.jekyll import Jekyll
from indexer.sites.generators.mdbook import MdBook
from indexer.sites.generators.mintlify import Mintlify
from indexer.sites.generators.mkdocs import MkDocs
from indexer.sites.generators.nextra import Nextra
from indexer.sites.generators.quarto import Quarto
from indexer.sites.generators.sphinx import Sphinx
from indexer.sites.generators.starlight import Starlight
from indexer.sites.generators.vitepress import VitePress
from indexer.sites.site import Site

_LISTED = (
    MkDocs,
    Docusaurus,
    VitePress,
    Hugo,
    Mintlify,
    Sphinx,
    Starlight,
    Nextra,
    Fumadocs,
    Jekyll,
    MdBook,
    GitBook,
    Fern,
    Docus,
    Docsify,
    DocFx,
    Quarto,
    GitHub,
)
GENERATORS: dict[str, type[Site]] = {each.generator: each for each in _LISTED}
# For the pages that no config claims: the first of these that reads the file's format.
DEFAULTS: tuple[type[Site], ...] = (GitHub, Sphinx, Quarto)
