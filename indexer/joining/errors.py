"""One entry for an error that several files of a product describe."""

from indexer.api.facts import ApiEntry
from indexer.document.pieces import prose
from indexer.joining.words import Said
from indexer.readers.error_pages import is_about_errors


def demote_retold(errors: list[ApiEntry]) -> None:
    """A guide's word on a code is only a section when the code has a page of reference."""
    linked = [each for each in errors if not each.links_to_data_file]
    in_guides = {
        id(each) for each in linked if each.page_title and not is_about_errors(each.file, each.page_title)
    }
    defined = {_key(each) for each in linked if id(each) not in in_guides}
    for each in linked:
        if id(each) in in_guides and _key(each) in defined:
            each.kind, each.aliases = "resource", []


def merge_catalogued(errors: list[ApiEntry]) -> list[ApiEntry]:
    """An error that is both on a page and in a catalogue keeps the page's link. Returns the rows taken in."""
    on_pages = {_key(each): each for each in errors if each.page_title}
    rows: dict[tuple[str, ...], list[ApiEntry]] = {}
    for each in errors:
        if not each.page_title and _key(each) in on_pages:
            rows.setdefault(_key(each), []).append(each)
    for key, listed in rows.items():
        _take_in(on_pages[key], listed)
    return [each for listed in rows.values() for each in listed]


def _take_in(page: ApiEntry, rows: list[ApiEntry]) -> None:
    page.aliases = list(dict.fromkeys(name for each in (page, *rows) for name in each.aliases))
    told, facts = page.failure, [each.failure for each in (*rows, page)]
    told.statuses = [text for each in facts for text in each.statuses]
    told.causes = [text for each in facts for text in each.causes]
    told.remedies = [text for each in facts for text in each.remedies]
    told.notes = [text for each in facts for text in each.notes]
    said = Said(piece.text for text in {*told.causes, *told.remedies} for piece in prose(text))
    told.prose = said.new_in(told.prose)


def _key(error: ApiEntry) -> tuple[str, ...]:
    return error.source, error.name, error.language, error.version
