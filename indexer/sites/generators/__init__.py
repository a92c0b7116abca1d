"""One module for each generator. To add one, subclass `Site` and list it here."""

from indexer.sites.generators.docusaurus import Docusaurus
from indexer.sites.generators.fumadocs import Fumadocs
from indexer.sites.generators.github import GitHub
from indexer.sites.generators.hugo import Hugo
from indexer.sites.generators.mintlify import Mintlify
from indexer.sites.generators.mkdocs import MkDocs
from indexer.sites.generators.nextra import Nextra
from indexer.sites.generators.sphinx import Sphinx
from indexer.sites.generators.starlight import Starlight
from indexer.sites.generators.vitepress import VitePress
from indexer.sites.site import Site

_LISTED = (MkDocs, Docusaurus, VitePress, Hugo, Mintlify, Sphinx, Starlight, Nextra, Fumadocs, GitHub)
GENERATORS: dict[str, type[Site]] = {each.generator: each for each in _LISTED}
# For the pages that no config claims: the first of these that reads the file's format.
DEFAULTS: tuple[type[Site], ...] = (GitHub, Sphinx)
