"""What the generators that are built on Next.js share: its address, and its folders that are no route."""

import re
from collections.abc import Iterable

from indexer.sites.project import Project, Setting, scripts
from indexer.sites.script import Script
from indexer.sites.site import address_with_base, as_folder

NEXT_CONFIGS = scripts("next.config")
_LAYOUTS = scripts(
    *(f"{src}app/{below}layout" for src in ("", "src/") for below in ("", "[lang]/", "[locale]/"))
)


def next_address(project: Project, config: Setting) -> str:
    """Next.js has no setting for the host. Sites state it for their metadata or their sitemap."""
    layout = Script(project, project.first(*_LAYOUTS)).constant("metadata").quietly()
    sitemap = Script(project, project.first(*scripts("next-sitemap.config"))).exported().quietly()
    stated = [each for each in (layout["metadataBase"], sitemap["siteUrl"]) if each]
    literal = [each for each in stated if isinstance(each.value, str)]
    origin = next((each.address() for each in literal or stated), "")
    return address_with_base(origin, config["basePath"].address())


def next_route(prefix: str, parts: Iterable[str], *, trailing_slash: bool) -> str:
    """A folder in round brackets only groups pages."""
    route = as_folder(prefix, *(each for each in parts if not re.fullmatch(r"\(.+\)", each)))
    return route if trailing_slash else route.rstrip("/")
