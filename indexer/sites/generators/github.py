"""Files as GitHub shows them: each at its own path."""

from dataclasses import dataclass, field

from indexer.data.values import is_true
from indexer.sites.anchors import Anchors
from indexer.sites.site import FrontMatter, Site
from indexer.sources.place import Place
from indexer.sources.tree_file import TreeFile


@dataclass(frozen=True, kw_only=True)
class GitHub(Site):
    generator = "github"
    own_suffixes = (".ipynb",)

    anchors: Anchors = field(default_factory=lambda: Anchors(names_tags=True))

    def withholding(self, file: TreeFile, front: FrontMatter) -> str:
        """These rules also stand in for the generators that have no module, and most of those have drafts."""
        return "a draft" if is_true(front.get("draft")) else ""

    def route(self, file: TreeFile, place: Place, front: FrontMatter) -> str:
        return str(place.path).replace("%", "%25")
