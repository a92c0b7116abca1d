"""The essential tools: search, and read on from a link."""

from collections.abc import Sequence

from search.errors import RequestError
from search.index.model import Entry, EntryNumber, Piece
from search.index.snapshot import Snapshot
from search.pack.cutting import most
from search.pack.formats import checked_format
from search.query.request import Request
from search.terminal import printable
from search.text.tokens import GAP
from search.tools.findings import Findings
from search.tools.links import Link, entries_meant, read_from
from search.tools.pages import entries_text, later_title, section_size
from search.tools.parts import LongText, Position, Reply
from search.tools.site_map import ANY_PAGE, read_map
from search.tools.tool import Call

# The headings that are still to come may take this many tokens, and this share of the budget besides.
_OUTLOOK_TOKENS, _OUTLOOK_SHARE = 12, 0.08
_HEADING_TOKENS = 12
_MOST_SOURCES = 3


def search_documentation(call: Call) -> Reply:
    request = Request.of(call.arguments)
    answer, query = call.engine.answer(request, call.budget, checked_format(call.format))
    links = [each.url for each in answer.excerpts]
    findings = Findings(call.engine.snapshot, request, query, answer.ranking, links)
    return Reply(answer.text, answer.tokens, answer.cursor, bool(links), findings)


def read_documentation(call: Call) -> Reply:
    snapshot = call.engine.snapshot
    link = Link(call.text("url"), call.text("title"), call.text("source"), call.version)
    if link.title and not link.url:
        raise RequestError("title needs the result's link.", "Send url too.", code="missing_argument")
    if not link.url or (link.address.endswith(ANY_PAGE) and not snapshot.on_page(link.address)):
        return read_map(call, link)
    meant = entries_meant(snapshot, link)
    entries = read_from(snapshot, link, meant)
    pause = 0
    if link.anchor or link.title:
        last = max(map(entries.index, meant))
        pause = last + section_size(snapshot, entries[last:])
    whole = entries_text(snapshot, entries, pause=pause)
    whole.outlook = _Outlook(snapshot, entries, call.budget).after
    reply = call.part_of(_under(_sharing_notice(link, list(meant.values())), whole))
    first = meant[entries[0]]
    reply.link = first.url if link.anchor or link.title or len(meant) == 1 else first.page_url
    return reply


def _sharing_notice(link: Link, meant: list[Entry]) -> str:
    """The first of several may fill the reply, and would pass for the one that was asked for."""
    sources = list(dict.fromkeys(each.source for each in meant if each.source))
    if len(sources) > 1:
        listed = ", ".join(sources[:_MOST_SOURCES] + ([GAP] if sources[_MOST_SOURCES:] else []))
        return f"This link is in several sources, read in this order: {listed}. Send source for one."
    # An excerpt from a data file may come without its fragment.
    sharing = [each for each in meant if link.anchor or each.url == each.page_url or each.links_to_data_file]
    is_picked = link.title and not link.title.endswith(GAP)
    if len(sharing) > 1 and not is_picked and not all(each.is_section for each in sharing):
        return f"{len(sharing)} entries have this link. Send title for one."
    return ""


def _under(notice: str, whole: LongText) -> LongText:
    if not notice:
        return whole
    return LongText(
        f"shared {whole.subject}",
        whole.size + 1,
        lambda at: whole.block(at - 1) if at else [Piece(notice)],
        whole.pause and whole.pause + 1,
        outlook=lambda at: whole.outlook(at._replace(block=at.block - 1)) if at.block else "",
    )


class _Outlook:
    """Names the headings that a part leaves unread."""

    def __init__(self, snapshot: Snapshot, entries: Sequence[EntryNumber], budget: int) -> None:
        self._snapshot, self._entries = snapshot, entries
        self._room = _OUTLOOK_TOKENS + int(budget * _OUTLOOK_SHARE)
        self._lines: dict[int, str] = {}

    def after(self, following: Position) -> str:
        start = following.block if following[1:] == (0, 0) else following.block + 1
        if start not in self._lines:
            self._lines[start] = self._line(self._entries[start:])
        return self._lines[start]

    def _line(self, unread: Sequence[EntryNumber]) -> str:
        first, counter = self._snapshot.head(self._entries[0]), self._snapshot.counter
        heads = map(self._snapshot.head, unread[: self._room // 2])
        names = [counter.clip(printable(later_title(each, first), ""), _HEADING_TOKENS) for each in heads]

        def line(count: int) -> str:
            others = [f"{len(unread) - count} more"] if count < len(unread) else []
            return f"Still to come: {'; '.join(names[:count] + others)}."

        count = most(len(names), lambda count: counter.count(line(count)) <= self._room)
        return line(count) if count else ""
