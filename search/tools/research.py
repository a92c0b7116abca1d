"""`search` and `fetch`, in the shapes that ChatGPT's connectors require."""

import re

import orjson

from search.errors import NotFoundError, RequestError
from search.index.model import EntryNumber
from search.query.request import Request, echo
from search.tools.findings import Findings
from search.tools.links import entries_at
from search.tools.pages import entries_text, reading_from
from search.tools.parts import Reply, Splitter
from search.tools.tool import Call

_MOST_RESULTS = 10
_SHORT_TITLE = 8
# The index's id, the entry, and where to go on.
_ID = re.compile(r"([0-9a-f]{6})\.(\d{1,9})(?:\.(\S+))?")


def search(call: Call) -> Reply:
    snapshot = call.engine.snapshot
    count, clip = snapshot.counter.count, snapshot.counter.clip
    request = Request.checked(call.arguments.get("query"))
    query, ranking = call.engine.rank(request)
    found = ranking.found.entries[ranking.order].tolist() if ranking else []
    results: list[dict[str, str]] = []
    for number in found[:_MOST_RESULTS]:
        entry = snapshot.head(number)
        short = clip(entry.name, _SHORT_TITLE)
        headers = [(entry.title, entry.url), (short, entry.url), (short, entry.page_url)]
        for title, url in headers[: 1 if results else None]:
            result = {"id": f"{snapshot.manifest.id[:6]}.{number}", "title": title, "url": url}
            if count(_json({"results": [*results, result]})) <= call.budget:
                results.append(result)
                break
    text = _json({"results": results})
    findings = Findings(snapshot, request, query, ranking, [each["url"] for each in results])
    return Reply(text, count(text), is_match=bool(results), findings=findings)


def fetch(call: Call) -> Reply:
    snapshot, asked = call.engine.snapshot, call.text("id")
    match, index_id = _ID.fullmatch(asked), snapshot.manifest.id[:6]
    if match and match[1] != index_id:
        raise RequestError("This id is from an older index.", "Call search again.", code="stale_cursor")
    if match and int(match[2]) >= len(snapshot.entries):
        raise NotFoundError(f"No document has the id {echo(asked)}.", "Call search for one.")
    number = EntryNumber(int(match[2])) if match else entries_at(snapshot, asked, "search")[0]
    entry, own_id = snapshot.head(number), f"{index_id}.{number}"
    is_roomy = snapshot.counter.count(entry.title + entry.url) <= call.budget // 4
    title = entry.title if is_roomy else snapshot.counter.clip(entry.name, _SHORT_TITLE)
    url = entry.url if snapshot.counter.count(entry.url) <= call.budget // 4 else entry.page_url

    def next_id(cursor: str) -> str:
        # A cursor opens with the index's id too, and a small budget has no room for it twice.
        return cursor and f"{own_id}.{cursor.removeprefix(index_id)}"

    def wrap(text: str, cursor: str) -> str:
        more = f'\n\nCut for budget; fetch "{next_id(cursor)}"' if cursor else ""
        return _json({"id": own_id, "title": title, "text": text + more, "url": url})

    whole = entries_text(snapshot, reading_from(snapshot, number), has_own_head=True)
    cursor = index_id + match[3].removeprefix(index_id) if match and match[3] else ""
    part = Splitter(snapshot, whole, call.budget, wrap).part(cursor)
    return Reply(part.text, part.tokens, next_id(part.next_cursor), link=entry.url)


def _json(value: object) -> str:
    return orjson.dumps(value).decode()
