"""The essential tools: search, and read on from a link."""

from search.pack.formats import checked_format
from search.query.request import Request
from search.tools.pages import entries_at, entries_text, section_size
from search.tools.parts import Reply
from search.tools.tool import Call


def search_documentation(call: Call) -> Reply:
    request = Request.of(call.arguments)
    answer, _ = call.engine.answer(request, call.budget, checked_format(call.format))
    return Reply(answer.text, answer.tokens, is_match=bool(answer.excerpts))


def read_documentation(call: Call) -> Reply:
    snapshot, url = call.engine.snapshot, call.text("url")
    entries = entries_at(snapshot, url, source=call.text("source"))
    pause = section_size(snapshot, entries) if url.strip("<> ").partition("#")[2] else 0
    return call.part_of(entries_text(snapshot, entries, pause=pause))
