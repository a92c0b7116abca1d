"""Finding an operation by intent, and describing one."""

import re

from search.errors import NotFoundError, RequestError
from search.index.model import Entry, EntryNumber, Piece
from search.index.snapshot import Snapshot
from search.pack.draft import inputs_left_out, required_inputs
from search.pack.notices import caveats
from search.query.request import MIN_BUDGET, Request, checked_number, echo
from search.tools.findings import Findings
from search.tools.pages import entries_of_source, entries_text, in_default_version
from search.tools.parts import MOST_ITEMS, Block, LongText, Position, Reply, lines
from search.tools.suggestions import offered
from search.tools.tool import Call

DEFAULT_LIMIT = 10
_SUMMARY_TOKENS = 40
_ROUTE = re.compile(r"(?:([A-Za-z]+)\s+)?((?:https?:/)?/\S*)")
_AROUND_A_PATH = re.compile(r"^https?://[^/]*|[?#].*", re.DOTALL)
_NO_MATCH = "No operation matches. Try other words, toolset_read for the domains, or documentation_search."


def search_api(call: Call) -> Reply:
    snapshot, stated = call.engine.snapshot, call.arguments.get("limit")
    limit = checked_number("limit", DEFAULT_LIMIT if stated is None else stated, 1, MOST_ITEMS)
    request = Request.checked(call.arguments.get("query"), "operation", source=call.text("source"))
    query, ranking = call.engine.rank(request)
    found = list(map(snapshot.head, ranking.found.entries[ranking.order[:limit]].tolist())) if ranking else []
    findings = Findings(snapshot, request, query, ranking, [each.url for each in found])
    if ranking is None:
        return Reply(_NO_MATCH, snapshot.counter.count(_NO_MATCH), is_match=False, findings=findings)
    # A cursor counts in this text, so it must not change with the budget.
    notice = caveats(request, ranking, snapshot, MIN_BUDGET)
    texts = [operation_line(each, snapshot) for each in found]
    whole = lines(f"{request.query} {limit}", [notice, *texts] if notice else texts)
    reply = call.part_of(whole, MOST_ITEMS + 1)
    reply.findings = findings
    return reply


def operation_line(entry: Entry, snapshot: Snapshot) -> str:
    assert entry.operation
    summary = snapshot.counter.clip(entry.operation.summary, _SUMMARY_TOKENS)
    marks = f"{entry.operation.risk or 'risk not stated'}{', deprecated' * entry.operation.deprecated}"
    return f"{entry.title} [{marks}]: {summary or '(no description)'}"


def describe_api(call: Call) -> Reply:
    snapshot = call.engine.snapshot
    method, path, name = call.text("method").upper(), call.text("path"), call.text("name")
    if not path and not name:
        raise RequestError(
            "No operation is named.", "Send method and path, or name.", code="missing_argument"
        )
    asked = f"{method} {path}".strip() if path else name
    names, own = snapshot.names, entries_of_source(snapshot, call.text("source"))

    def within(entries: list[EntryNumber]) -> list[EntryNumber]:
        return [each for each in entries if each in own]

    # An rpc's path or a channel looks like a route, and is a name.
    called = within(names.calls.get(asked, []))
    found = list(dict.fromkeys([*called, *within(names.named(name))]))
    if called:
        path = ""
    elif not path and (route := _ROUTE.fullmatch(name)):
        method, path = (route[1] or "").upper(), route[2]
    if path:
        path = _AROUND_A_PATH.sub("", path)
        found = within(names.with_route(asked)) or names.routed(method, path, own)
    found = in_default_version(snapshot, found or within(names.on_channel(asked)))
    if not found and path:
        nearest = names.nearest_routes(method, path, own)
        remedy = f" Nearest routes, which are other operations: {', '.join(nearest)}" if nearest else ""
        raise NotFoundError(f"Not found: {echo(asked)}.", f"Call search_api.{remedy}")
    if not found:
        raise NotFoundError(
            f"No operation is {echo(asked)}.", f"Call search_api.{offered(names.near(asked))}"
        )
    return call.part_of(_cards(snapshot, _meant(snapshot, asked, found)))


def _meant(snapshot: Snapshot, asked: str, found: list[EntryNumber]) -> list[EntryNumber]:
    """Operations before a schema, though GraphQL tells the type `Oven` from the field `oven` by case."""
    operations = set(snapshot.names.operations)
    if asked not in snapshot.names.calls and snapshot.head(found[0]).name == asked:
        operations -= {each for named in snapshot.names.calls.values() for each in named}
    return [each for each in found if each in operations] or found[:1]


def _cards(snapshot: Snapshot, found: list[EntryNumber]) -> LongText:
    described = entries_text(snapshot, found)
    # The first of several may fill the reply, and would pass for the only one.
    names = ", ".join(snapshot.head(each).name for each in found)
    listing = [[Piece(f"{len(found)} match, in this order: {names}")]] * (len(found) > 1)

    def block(at: int) -> Block:
        return listing[at] if at < len(listing) else described.block(at - len(listing))

    def caveat(following: Position) -> str:
        if following.block < len(listing) or following[1:] == (0, 0):
            return ""
        pieces = snapshot.pieces_of(found[following.block - len(listing)])
        unread = len(block(following.block)) - following.piece
        count = len(required_inputs(snapshot, pieces[max(0, len(pieces) - unread) :]))
        return f"\n\n{inputs_left_out(count)}" if count else ""

    return LongText(f"cards {described.subject}", len(listing) + len(found), block, caveat=caveat)
