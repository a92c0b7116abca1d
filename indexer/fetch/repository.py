"""Copies one commit of a git repository, without its history."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from httpx2 import URL, HTTPError, InvalidURL

from indexer.fetch.addresses import raw_path, resolved, with_path
from indexer.fetch.client import new_client, run
from indexer.fetch.git import Git, GitError
from indexer.fetch.headers import sent_headers
from indexer.fetch.limits import FetchError
from indexer.fetch.order import Order
from indexer.fetch.scope import CrawlScope
from indexer.sources.fetched import FORMAT, RECORD, FetchRecord
from search.errors import InputError

_GITHUB = re.compile(r"(https://github\.com/[\w.-]+/[\w.-]+)(?:/tree/([^/#]+)(?:/([^#]*))?)?/?")
_GIT_ONLY = re.compile(r"(?:git|ssh|file)://|git\+|[\w.-]+@[\w.-]+:|.*\.git/?$")
_VERSION = re.compile(
    r"(?:refs/\w+/)?v(\d+)"
    r"|(?:[a-zA-Z@][\w@/-]*?[-_@/])?v?(\d+(?:\.(?:\d+|x))+(?:[-.]?(?:a|b|rc|alpha|beta)[\d.]*)?)"
)
_REFS = "/info/refs"
_MOST_REDIRECTS = 5


@dataclass(frozen=True)
class Repository:
    url: str
    ref: str
    folder: str

    @classmethod
    def named(cls, address: str, ref: str, folder: str) -> "Repository | None":
        """None for the address of a site. `URL#ref:folder` is read as Docker reads it."""
        url, _, fragment = address.partition("#")
        if github := _GITHUB.fullmatch(url):
            url, ref, folder = github[1], ref or github[2] or "", folder or github[3] or ""
        elif Path(url, ".git").exists() or Path(url, "HEAD").is_file():
            url = Path(url).resolve().as_uri()
        elif not (ref or folder or _GIT_ONLY.match(url)):
            return None
        ref, folder = ref or fragment.partition(":")[0] or "HEAD", folder or fragment.partition(":")[2]
        if not re.fullmatch(r"\w[^\s:*^~?]*", ref):
            raise InputError(f"'{ref}' is not a ref.", "Name a branch, a tag or a whole commit id.")
        if ".." in re.split(r"[/\\]", folder):
            raise InputError(f"'{folder}' is not inside the repository.", "Name a folder such as docs.")
        return cls(url.removeprefix("git+"), ref, str(PurePosixPath(folder.strip("/"))))

    @property
    def public_url(self) -> str:
        return re.sub(r"(?<=://)[^/]*@", "", self.url)

    @property
    def url_without_secrets(self) -> str:
        """SSH needs its user name, which is no secret."""
        return (
            re.sub(r"(?<=://)([^/:@]*)[^/]*@", r"\1@", self.url)
            if self.url.startswith("ssh:")
            else self.public_url
        )

    def write(self, folder: Path, old: FetchRecord | None, order: Order) -> FetchRecord:
        """Gives `old`, with nothing written, if that is of this very commit."""
        headers = sent_headers(order.headers)
        git = Git(folder.with_name("git").absolute(), order.limits, headers)
        url, listed = self._listed(git, headers)
        is_current = old and old.url == self.public_url and (listed == [old.commit] or self.ref == old.commit)
        if old and is_current and old.format == FORMAT and old.ref == self.ref:
            return old
        sizes = _fetched(git, url, self.ref)
        order.limits.check_size(sum(sizes.values()))
        git.run(f"--work-tree={folder.absolute()}", "read-tree", "--reset", "-u", "FETCH_HEAD")
        # The repository's own file of that name may be a link to anywhere.
        (folder / RECORD).unlink(missing_ok=True)
        commit = git.run("rev-parse", "FETCH_HEAD").strip()
        if old and old.commit and old.format < FORMAT:
            # That record lists no files. If its commit is gone, only the new one's count as fetched.
            old.committed = list(sizes)
            with suppress(GitError):
                old.committed = list(_fetched(git, url, old.commit))
        return FetchRecord(self.public_url, commit=commit, ref=self.ref, committed=list(sizes), format=FORMAT)

    def _listed(self, git: Git, headers: dict[str, str]) -> tuple[str, list[str]]:
        """The URL that answers, and the ids that it has for the ref. git itself would follow to any host."""
        url = self.url
        for _ in range(_MOST_REDIRECTS):
            try:
                return url, git.run("ls-remote", "--", url, self.ref).split()[::2]
            except GitError as error:
                if not (url.startswith("http") and re.search(r"\b30[12378]\.$", error.cause)):
                    raise
            url = run(_moved_to(URL(url), headers))
        raise FetchError(f"{self.public_url} redirects too often.", "Check the URL.")

    def check_folder(self, copy: Path) -> None:
        docs = Path(os.path.realpath(copy / self.folder))
        if not (docs.exists() and docs.is_relative_to(copy.resolve())):
            raise FetchError(
                f"{self.public_url} has no folder '{self.folder}' at {self.ref}.", "Check --folder."
            )


def version_named_by(ref: str) -> str:
    """`2.1` for `v2.1`, `kiln@2.1` and `release/2.1`. Empty for a branch's name or a commit's id."""
    found = _VERSION.fullmatch(ref)
    return (found[1] or found[2]) if found else ""


def _fetched(git: Git, url: str, ref: str) -> dict[str, int]:
    """Downloads the commit, and gives the size of each of its files."""
    git.run("fetch", "--quiet", "--depth=1", "--no-tags", "--", url, ref)
    rows = (line.partition("\t") for line in git.run("ls-tree", "-rlz", "FETCH_HEAD").split("\0") if line)
    # A submodule has no size.
    return {path: int(facts.split()[3].replace("-", "0")) for facts, _, path in rows}


async def _moved_to(url: URL, headers: dict[str, str]) -> str:
    refs = URL(f"{str(url).rstrip('/')}{_REFS}?service=git-upload-pack")
    try:
        async with new_client(url, headers) as client, client.stream("GET", refs) as response:
            target = resolved(response.headers.get("Location", ""), refs)
    except (HTTPError, InvalidURL) as error:
        raise FetchError(f"{url.host} redirects to no address that answers.", "Check the URL.") from error
    if target is None or not target.path.endswith(_REFS):
        raise FetchError(
            f"{url.host} leads to a page, and not to a repository.", "Check the URL and your access."
        )
    moved = with_path(target, raw_path(target).removesuffix(_REFS))
    if not CrawlScope(url).is_on_host(moved):
        raise FetchError(
            f"The repository has moved to another host: {moved}.", "Fetch that URL if you trust it."
        )
    return str(moved.copy_with(userinfo=url.userinfo))
