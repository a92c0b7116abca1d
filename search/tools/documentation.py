"""The essential tools: search, and read on from a link."""

from search.pack.formats import checked_format
from search.query.request import Request
from search.tools.pages import entries_at, entries_document
from search.tools.tool import Call, Reply


def search_documentation(call: Call) -> Reply:
    request = Request.of(call.arguments)
    answer, _ = call.engine.answer(request, call.budget, checked_format(call.format))
    return Reply(answer.text, answer.tokens, is_match=bool(answer.excerpts))


def read_documentation(call: Call) -> Reply:
    snapshot = call.engine.snapshot
    return call.page_of(entries_document(snapshot, entries_at(snapshot, call.text("url"))))
