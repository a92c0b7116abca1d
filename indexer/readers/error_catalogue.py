"""Error catalogues in JSON, YAML and CSV."""

import csv
import io
import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from indexer.api.facts import ApiEntry, Failure
from indexer.data.values import as_list, as_map
from indexer.document.pieces import one_line
from indexer.sites.links import page_link, templated_link, web_address, with_anchor
from indexer.sites.source_file import SourceFile
from indexer.sources.tree_file import PassedOver
from search.errors import InputError
from search.files import MAX_FILE_BYTES
from search.index.model import Entry, Piece
from search.text.analysis import fold, split_identifier

ABOUT_ERRORS = re.compile(r"err(?:or|eur)|fehler|exception|\bfaults?\b", re.IGNORECASE)
# Not `error_rates` or `error-response`: only a file so named is sure enough to fail a build.
CATALOGUE_NAME = re.compile(
    r"(?:\b|_)(?:errors|erreurs?|errori|fehler|error[-_ ]?(?:codes|catalog(?:ue)?))(?:\.|$)", re.IGNORECASE
)

# A row's values under their roles. Those with no role are kept as `label: value` under "other".
Fields = dict[str, list[str]]

_FIELD_NAMES = {
    "code": """code errorcode error id errorid number errornumber errno codeerreur codederreur erreur
        identifiant numero codice codiceerrore codicedierrore errore fehlercode""",
    "name": "name errorname key slug symbol constant nom nome",
    "status": """status http httpcode httpstatus httpstatuscode statuscode codes statut statuthttp codehttp
        stato statohttp codicehttp codicedistato""",
    "message": "message errormessage title summary msg text libelle titre messaggio titolo",
    "cause": """cause description reason detail details meaning explanation why raison signification
        explication causa descrizione motivo significato spiegazione ursache beschreibung""",
    "next": """next nextcall nextstep nextaction remedy resolution solution fix action hint whattodo
        appelsuivant prochainappel remede quefaire prossimachiamata chiamatasuccessiva prossimopasso soluzione
        rimedio azione cosafare losung""",
    "url": "url link href docs docurl docsurl documentation documentationurl lien collegamento",
}
_ROLES = {name: role for role, names in _FIELD_NAMES.items() for name in names.split()}
_HTTP_STATUSES = re.compile(r"[1-5]\d\d\b")
# A spreadsheet may write 401 as 401.0.
_POINT_ZERO = re.compile(r"(?<=^\d{3})\.0+$|(?<=\d{4})\.0+$")
_SAYING = {"status", "message", "cause", "next"}
_TOTAL = re.compile(
    r"(?:grand|sub|sous)?total[ei]?(?:generale?|complessivo|errors|rows)?|totals|totaux|sum|somme|somma|summe"
    r"|gesamt(?:summe|ergebnis)?|count|average|moyenne"
)
_DELIMITERS = ",;\t|"
_HEADER_WITHIN_ROWS = 20


def is_code(text: str) -> bool:
    """A number or an identifier, as opposed to an ordinary word or a phrase."""
    if not re.fullmatch(r"-?\w[\w.-]*", text):
        return False
    return text.isupper() or any(map(str.isdigit, text)) or len(split_identifier(text)) > 1


def field_roles(names: Iterable[str], mapped: Mapping[str, str]) -> list[str]:
    """The role of each column or key, or its own name after `:` if it has none."""
    configured = {_bare(name): role for role, name in mapped.items()}
    usual = {name: role for name, role in _ROLES.items() if role not in mapped} | configured
    return [usual.get(_bare(name)) or f":{one_line(name)}" for name in names]


def row_fields(roles: Sequence[str], values: Iterable[Any]) -> Fields:
    fields: Fields = {}
    for role, value in zip(roles, values, strict=False):
        if (text := _as_text(value)) and role.startswith(":"):
            fields.setdefault("other", []).append(f"{role[1:]}: {text}")
        elif text:
            fields.setdefault(role, []).append(text)
    return fields


def error_entry(file: SourceFile, fields: Fields, page_url: str = "") -> Entry | None:
    """None for a row that has no code."""
    names = [
        _POINT_ZERO.sub("", name.strip("`* ")) for name in (*fields.get("code", ()), *fields.get("name", ()))
    ]
    names = [name[:300] for name in dict.fromkeys(names) if name]
    if not names:
        return None
    # A name says more than a number, so it leads.
    name = next((each for each in names if " " not in each and not each.lstrip("-").isdigit()), names[0])
    failure = Failure(
        statuses=[_statuses(each[:100]) for each in fields.get("status", [])[:1]],
        causes=[*fields.get("cause", ()), *fields.get("message", ())],
        remedies=list(fields.get("next", ())),
        notes=[each.removeprefix(": ") for each in fields.get("other", ())],
    )
    url = templated_link(file, name=name) or web_address(fields.get("url", [""])[0]) or page_url
    return ApiEntry(
        "error",
        name,
        url or with_anchor(page_link(file), name),
        [Piece(" ".join([*failure.causes, *failure.remedies]))],
        aliases=[each for each in names if each != name],
        links_to_data_file=not url,
        failure=failure,
    )


def read_error_data(file: SourceFile, data: Any) -> list[Entry]:
    """A list of errors, or a map keyed by name or number, perhaps under a key such as `errors`."""
    is_announced = _is_announced(file)
    if any({"apiVersion", "kind"} <= as_map(each).keys() for each in as_list(data) or [data]):
        raise PassedOver("a Kubernetes manifest, not a catalogue")
    if any("type" in as_map(each) for each in as_map(as_map(data).get("properties")).values()):
        raise PassedOver("a schema, not a catalogue")
    if isinstance(data, dict):
        for key, value in data.items():
            is_wrapper = _bare(key) in ("errors", "errorcodes", "codes", "erreurs", "errori", "fehler")
            if is_wrapper and isinstance(value, list | dict):
                data, is_announced = value, is_announced or key != "codes"
                break
    rows = _rows(file, data, is_announced)
    return _entries(file, [(None, row) for row in rows], is_announced)


def read_csv(file: SourceFile) -> list[Entry]:
    """The header is the first row, under any delimiter, that names a code and something else."""
    is_announced = _is_announced(file)
    csv.field_size_limit(MAX_FILE_BYTES)
    for delimiter in _DELIMITERS:
        reader = csv.reader(io.StringIO(file.text), delimiter=delimiter, skipinitialspace=True)
        for header in filter(any, reader):
            roles = field_roles(header, file.source.error_fields)
            known = [role for role in roles if not role.startswith(":")]
            if {"code", "name"} & set(known) and len(known) > 1:
                is_announced = is_announced or bool(ABOUT_ERRORS.search(" ".join(header)))
                file.required |= is_announced
                return _entries(file, _csv_rows(file, reader.line_num, delimiter, roles), is_announced)
            if reader.line_num > _HEADER_WITHIN_ROWS:
                break
    if is_announced:
        file.required |= bool(CATALOGUE_NAME.search(file.relative.stem) or file.source.error_fields)
        raise InputError(
            f"{file.path}:1: no header row names a code column and a status, cause or message column.",
            "Add the header, or map your column names with error_fields in docbudget.toml.",
        )
    raise PassedOver("not an error catalogue")


def _csv_rows(
    file: SourceFile, header_line: int, delimiter: str, roles: list[str]
) -> list[tuple[int | None, Fields]]:
    lines = file.text.split("\n")[header_line:]
    reader = csv.reader((line + "\n" for line in lines), delimiter=delimiter, skipinitialspace=True)
    rows: list[tuple[int | None, Fields]] = []
    line = header_line + 1
    for row in reader:
        if reader.line_num == len(lines) and row and row[-1].endswith("\n"):
            raise InputError(
                f"{file.path}:{line}: a quote is opened and never closed.", "Close it or double it."
            )
        if any(cell.strip() for cell in row[len(roles) :]):
            file.warn(f"more cells than the header has; quote the text that holds '{delimiter}'.", line)
            row[len(roles) - 1 :] = [f"{delimiter} ".join(row[len(roles) - 1 :])]
        is_repeated_header = field_roles(row, file.source.error_fields) == roles
        if not is_repeated_header and (fields := row_fields(roles, row)):
            rows.append((line, fields))
        line = header_line + reader.line_num + 1
    return rows


def _is_announced(file: SourceFile) -> bool:
    """Whether the file's name, or the config, says that it is a catalogue."""
    return bool(ABOUT_ERRORS.search(file.relative.stem) or file.source.error_fields)


def _rows(file: SourceFile, data: Any, is_announced: bool) -> list[Fields]:
    def fields(record: dict[str, Any]) -> Fields:
        return row_fields(field_roles(record, file.source.error_fields), record.values())

    if isinstance(data, list):
        return [fields(record) for record in data if isinstance(record, dict)]
    if not isinstance(data, dict):
        return []
    keys_are_codes = sum(map(is_code, data)) * 2 > len(data)
    rows = []
    for key, value in data.items():
        if is_announced and _is_group(value, fields):
            rows += _rows(file, value, is_announced)
        elif isinstance(value, dict) and (row := fields(value)).keys() - {"other"}:
            rows.append({**row, "code": [str(key), *row.get("code", ())]})
        elif isinstance(value, str) and is_announced and keys_are_codes:
            rows.append(row_fields(["code", "message"], [key, value]))
        elif isinstance(value, list) and is_announced:
            rows += _rows(file, value, is_announced)  # errors grouped by subject
        elif isinstance(value, dict) and is_announced and any(map(is_code, value)):
            rows += _rows(file, value, is_announced)
    return rows


def _is_group(value: Any, fields: Callable[[dict[str, Any]], Fields]) -> bool:
    """Whether it holds errors, or groups of them, whatever their names: `title` can be one."""
    members = [each for each in as_map(value).values() if isinstance(each, dict)]
    own = fields({key: each for key, each in as_map(value).items() if not isinstance(each, dict)})
    if not members or own.keys() & {"code", "status"}:
        return False
    return all(fields(each).keys() & _SAYING or _is_group(each, fields) for each in members)


def _is_total(row: Fields) -> bool:
    """A spreadsheet's sum, as opposed to an error that happens to be named so."""
    names = [_bare(each) for each in (*row.get("code", ()), *row.get("name", ()))]
    words = (each for role in ("message", "cause", "next") for each in row.get(role, ()))
    labels = [each for each in [*names, *map(_bare, words)] if not each.isdigit()]
    return bool(labels) and all(_TOTAL.fullmatch(each) for each in labels)


def _entries(file: SourceFile, rows: Sequence[tuple[int | None, Fields]], is_announced: bool) -> list[Entry]:
    def is_error_like(row: Fields) -> bool:
        if not row.keys() & {"code", "name"}:
            return False
        if is_announced or (file.required and row.keys() & {"message", "cause"}):
            return bool(row.keys() & _SAYING)
        has_status = _HTTP_STATUSES.match(row.get("status", [""])[0])
        return bool(has_status and row.keys() & {"message", "cause"}) or {"cause", "next"} <= row.keys()

    rows = [(line, row) for line, row in rows if not _is_total(row)]
    if sum(is_error_like(row) for _, row in rows) * 2 <= len(rows):
        if is_announced and not rows:
            raise PassedOver("lists no error")
        raise PassedOver("not an API description, a tool catalogue or an error catalogue")
    entries = []
    for position, (line, row) in enumerate(rows, start=1):
        if entry := error_entry(file, row):
            entries.append(entry)
        else:
            file.warn(f"error number {position} has no code; left out.", line)
    return entries


def _statuses(cell: str) -> str:
    """`400, 406` for `400 406`, however the digits were typed or formatted."""
    cell = unicodedata.normalize("NFKC", cell)
    if re.fullmatch(r"\d{3}\.0+|\d\.\d+[eE]\+?0?2", cell):
        return str(round(float(cell)))
    return ", ".join(re.split(r"(?<=\d)[ ,;/]+(?=\d)", cell))


def _bare(name: str) -> str:
    return re.sub(r"[\W_]+", "", fold(name))


def _as_text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(filter(None, map(_as_text, value)))
    if isinstance(value, dict):
        return ", ".join(f"{key}: {_as_text(each)}" for key, each in value.items())
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else one_line(str(value))
