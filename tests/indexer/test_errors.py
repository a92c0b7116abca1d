import csv
import unicodedata

import pytest

from search import DocSearch

CSV = "code,status,cause,next\ntoken_expired,401,Le jeton a expiré.,Créez un jeton.\n"
LINES = ["Status 401. Le jeton a expiré.", "Next: Créez un jeton."]
FIELDS = "status: 401, cause: Le jeton a expiré., next: Créez un jeton."
PAGE = "# Error codes\n\n## `key_missing`\n\nSend a key.\n\n## `key_invalid`\n\nCheck the key.\n"

FORMS = {
    "list": ("errors.yaml", f"- {{code: token_expired, {FIELDS}}}"),
    "keyed": ("errors.yaml", f"token_expired: {{{FIELDS}}}"),
    "wrapped": ("data.yaml", f"errors:\n  - {{code: token_expired, {FIELDS}}}"),
    "json": (
        "errors.json",
        '[{"id": "token_expired", "http": 401.0, "reason": "Le jeton a expiré.", "fix": "Créez un jeton."}]',
    ),
    "table": (
        "errors.md",
        "| Code | Status | Cause | Next |\n|-|-|-|-|\n"
        "| `token_expired` | 401 | Le jeton a expiré. | Créez un jeton. |",
    ),
    "csv": ("errors.csv", CSV),
    "french": ("erreurs.csv", CSV.replace("code,status,cause,next", "Code d'erreur,Statut,Raison,Remède")),
    "italian": ("errori.csv", CSV.replace("code,status,cause,next", "CODICE,Stato,Causa,Prossima chiamata")),
    "semicolons": ("errors.csv", CSV.replace(",", ";")),
    "tabs": ("errors.tsv", CSV.replace(",", "\t")),
    "title and blank rows": ("errors.csv", "Our errors,,,\n\n" + CSV.replace("\n", "\n,,,\n")),
    "crlf": ("errors.csv", CSV.replace("\n", "\r\n")),
    "byte-order mark": ("errors.csv", CSV.encode("utf-8-sig")),
    "utf-16": ("errors.csv", CSV.encode("utf-16")),
    "windows-1252": ("errors.csv", CSV.encode("cp1252")),
    "decomposed": ("errors.csv", unicodedata.normalize("NFD", CSV)),
    **{status: ("errors.csv", CSV.replace("401", status)) for status in ("401.0", "4.01E+02", "４０１")},
}


@pytest.mark.parametrize(("name", "content"), FORMS.values(), ids=FORMS)
def test_every_form_gives_the_same_error(built, name, content):
    result = built({name: content})
    assert (result.names("error"), result.lines(), result.warnings) == (["token_expired"], LINES, [])


def test_other_field_names_are_mapped_in_the_config(built):
    config = '[[source]]\npath = "a.csv"\nerror_fields = { code = "Ref", cause = "Blurb", next = "Then" }'
    files = {
        "a.csv": CSV.replace("code,status,cause,next", "Ref,status,Blurb,Then"),
        "docbudget.toml": config,
    }
    assert built(files).lines("token_expired") == LINES


def test_a_repeated_number_loses_nothing_and_both_names_find_it(built):
    rows = "7001: {name: DiskFull, http_code: 400 507}\n7001: {name: DiskGone, message: Lost.}\n"
    result = built({"errors.yml": rows + "7002: {name: Busy, message: Wait.}"})
    assert [each.title for each in result.entries] == ["DiskFull (7001)", "DiskGone (7001)", "Busy (7002)"]
    assert result.lines("DiskFull") == ["Status 400, 507."]
    docs = DocSearch.open(result.index)
    assert [docs.search(query).excerpts[0].title for query in ("7002", "Busy")] == ["Busy (7002)"] * 2


def test_a_bad_row_is_a_warning_with_its_line(built):
    result = built(
        {"errors.csv": CSV + "quota_full,429,Full.,Wait, then retry.\n,500,Lost.,\na_b,400,Bad.,\n"}
    )
    assert result.lines("quota_full") == ["Status 429. Full.", "Next: Wait, then retry."]
    assert [each.split(" ")[0] for each in result.warnings] == ["errors.csv:3:", "errors.csv:4:"]


def test_a_short_catalogue_does_not_lower_the_limit_of_other_csv_readers(built):
    built({"errors.csv": CSV})
    assert len(next(csv.reader(["a" * 100_000]))[0]) == 100_000


def test_a_heading_for_each_code_takes_its_subsections(built):
    result = built({"a.md": PAGE + "\n### Solution\n\nMake another.\n\n## internal\n\nOur fault."})
    assert result.names("error") == ["key_missing", "key_invalid", "internal"]
    assert result.lines("key_invalid") == ["Check the key.", "Solution: Make another."]
    assert result["key_invalid"].url.endswith("a.md#key_invalid")


def test_a_page_and_a_catalogue_give_one_error(built):
    result = built({"a.md": PAGE, "errors.csv": "code,status,cause\nkey_missing,401,No key."})
    assert result.lines("key_missing") == ["Status 401. No key.", "Send a key."]
    assert result["key_missing"].url.endswith("a.md#key_missing")


def test_a_guide_that_retells_a_code_does_not_replace_its_reference(built):
    guide = (
        "# Import\n\n## Errors\n\n| Code | Cause |\n|-|-|\n| key_missing | None. |\n| row_long | Too long. |"
    )
    result = built({"a.md": guide, "z.md": PAGE})
    assert result.names("error") == ["row_long", "key_missing", "key_invalid"]
    assert "None." in result.lines()
    assert DocSearch.open(result.index).search("key_missing").excerpts[0].url.endswith("z.md#key_missing")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("errors.md", "# エラー\n\n## HTTPExceptionの発生\n\n本文。\n\n## HTTPExceptionの変更\n\n本文。"),
        ("errors.md", "# Errors\n\n## 1. Retry\n\nText.\n\n## onError\n\nText.\n\n## HTTP errors\n\nText."),
        (
            "b.md",
            "# Show-Error\n\n## SYNOPSIS\n\nText.\n\n## NOTES\n\n### -LastOne\n\nA.\n\n### ByName\n\nB.",
        ),
        ("b.md", "# Limits\n\n## Parameter exceptions\n\n### max_rows\n\nText.\n\n### min_rows\n\nText."),
        ("Error.yaml", "properties:\n  code: {type: integer}\n  message: {type: string}"),
        ("error_rates.csv", "day,rate\nmonday,3\n"),
        ("error-response.json", '{"code": 1, // a comment\n}'),
        ("countries.csv", "code,name\nFR,France\n"),
    ],
)
def test_what_only_looks_like_errors(built, name, text):
    assert built({"a.md": "# Title\n\nText.", name: text}).names("error") == []
