"""Files as GitHub shows them: each at its own path."""

from dataclasses import dataclass

from indexer.sites.site import FrontMatter, Place, Site
from indexer.source_file import SourceFile


@dataclass(frozen=True, kw_only=True)
class GitHub(Site):
    generator = "github"

    def route(self, file: SourceFile, place: Place, front: FrontMatter) -> str:
        return str(place.path).replace("%", "%25")
