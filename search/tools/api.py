"""Finding an operation by intent, and describing one."""

from search.errors import NotFoundError, RequestError
from search.index.model import Entry
from search.index.snapshot import Snapshot
from search.pack.notices import corrections
from search.query.request import Request, checked_number, echo
from search.tools.pages import entries_document, in_default_version
from search.tools.paging import MOST_ITEMS, lines
from search.tools.tool import Call, Reply

DEFAULT_LIMIT = 10
_SUMMARY_TOKENS = 40


def search_api(call: Call) -> Reply:
    snapshot, stated = call.engine.snapshot, call.arguments.get("limit")
    limit = checked_number("limit", DEFAULT_LIMIT if stated is None else stated, 1, MOST_ITEMS)
    request = Request.checked(call.arguments.get("query"), "operation")
    found, query = call.engine.best_entries(request)
    if not found:
        answer, _ = call.engine.answer(request, call.budget)
        return Reply(answer.text, answer.tokens, is_match=False)
    found = found[:limit]
    notice = corrections(query, snapshot)
    texts = [operation_line(snapshot.head(each), snapshot) for each in found]
    return call.page_of(
        lines(f"{request.query} {limit}", [notice, *texts] if notice else texts), MOST_ITEMS + 1
    )


def operation_line(entry: Entry, snapshot: Snapshot) -> str:
    assert entry.operation
    summary = snapshot.counter.clip(entry.operation.summary, _SUMMARY_TOKENS)
    return f"{entry.title} [{entry.operation.risk or 'risk not stated'}]: {summary}"


def describe_api(call: Call) -> Reply:
    snapshot = call.engine.snapshot
    method, path, name = call.text("method").upper(), call.text("path"), call.text("name")
    if not path and not name:
        raise RequestError(
            "No operation is named.", "Send method and path, or name.", code="missing_argument"
        )
    asked = f"{method} {path}".strip() if path else name
    names = snapshot.names
    found = names.with_route(asked) or (
        names.routed(method, path.partition("?")[0]) if path else names.named(name)
    )
    found = in_default_version(snapshot, found)
    if not found:
        close = names.near(asked)
        remedy = f"Call search_api.{' Near matches: ' + ', '.join(close) if close else ''}"
        raise NotFoundError(f"No operation is {echo(asked)}.", remedy)
    operations = set(names.operations)
    return call.page_of(
        entries_document(snapshot, [each for each in found if each in operations] or found[:1])
    )
