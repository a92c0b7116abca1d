"""What the page says is what the server would say now, about this entry, on this page of results."""

import json
import re
import signal

import pytest

from search.server.personal_tokens import TokenFile
from tests.server.browser import wait_for_answer, wait_for_status
from tests.server.issuer import PUBLIC_URL
from tests.server.support import serving
from tests.support import BASE_URL, build_index, wait_until, write_files

pytestmark = pytest.mark.services

CONFIG = """
[[source]]
name = "kiln"
path = "new"
version = "5.0"
base_url = "https://kiln.example/"
[[source]]
name = "kiln"
path = "old"
version = "4.0"
base_url = "https://kiln.example/"
[[source]]
name = "wheel"
path = "wheel"
[[source]]
name = "press"
path = "press"
[[source]]
name = "press"
path = "api"
link = "https://press.example/reference"
[[answer]]
url = "noise.md"
questions = ["strange whistle"]
pin = true
"""
SPEC = {
    "openapi": "3.0.0",
    "paths": {f"/{name}": {"get": {"summary": f"List the {name}"}} for name in ("rams", "dies")},
}


def long_page(title, word):
    """Longer than a small answer, and every sentence says whose page it is."""
    return f"# {title}\n\n" + "\n\n".join(
        f"Lubricate the {word} bearing number {n} weekly." for n in range(60)
    )


@pytest.fixture(scope="module")
def shared_links(index_of):
    errors = [
        {"code": f"{name}Missing", "status": 404, "cause": f"No {name} is there."} for name in ("Ram", "Die")
    ]
    files = {
        "docbudget.toml": CONFIG,
        "new/damper.md": long_page("Damper", "percentage"),
        "old/damper.md": long_page("Damper", "notched"),
        "wheel/README.md": long_page("Care", "spindle"),
        "press/README.md": long_page("Care", "piston"),
        "press/noise.md": "# Squeak\n\nIf it squeaks, see [the instructions](README.md).",
        "api/errors.json": json.dumps({"errors": errors}),
        "api/openapi.json": json.dumps(SPEC),
    }
    with serving(index_of(files)) as server:
        yield server


def read_on(within):
    within.get_by_text("Read on").click()
    within.locator(".reading .caption", has_not_text="Reading…").wait_for()
    return within.locator(".reading").text_content()


def why(card):
    card.get_by_text("Why this rank").click()
    return card.locator(".reasons").text_content()


def cursor_after(server, query, budget):
    return server.get("/v1/search", params={"query": query, "tokenBudget": budget}).headers[
        "Docbudget-Next-Cursor"
    ]


def paste(page, field, text):
    page.fill(field, text)
    page.dispatch_event(field, "paste")


@pytest.mark.parametrize("query", ["RamMissing", "DieMissing", "GET /rams", "GET /dies"])
def test_reading_on_where_entries_share_a_link(visit, shared_links, query):
    card = visit(shared_links, query=query).locator("article").first
    assert read_on(card) == "The excerpt is all that there is to read."


@pytest.mark.parametrize(
    ("version", "own", "other"), [("4.0", "notched", "percentage"), ("", "percentage", "notched")]
)
def test_reading_on_keeps_to_the_version(visit, shared_links, version, own, other):
    text = read_on(
        visit(shared_links, query="damper", version=version, tokenBudget=100).locator("article").first
    )
    assert own in text and other not in text


def test_reading_a_lead_keeps_to_its_product(visit, shared_links):
    lead = visit(shared_links, query="squeak").locator("#more > ul > li", has_text="README.md")
    text = read_on(lead)
    assert "piston" in text and "spindle" not in text
    assert lead.locator(".cost").text_content() == "press"


def test_ranks_go_on_from_page_to_page(visit, server):
    page = visit(server, query="deployment", tokenBudget=700)
    wait_for_answer(page, server, "deployment", 700)
    first = [why(card) for card in page.locator("article").all()]
    page.click("#next")
    wait_for_status(page, "page 2")
    second = [why(card) for card in page.locator("article").all()]
    assert ["no match scores higher" in text for text in first + second].count(True) == 1
    ranks = re.findall(r"Rank (\d+)", " ".join(first + second))
    assert len(set(ranks)) == len(ranks) > len(first)
    assert not re.search(r"×|(?<!\d)0%|undefined|_", " ".join(first + second))


def test_an_errors_code_is_explained_as_a_name(visit, server):
    page = visit(server, query="rollback_target_expired")
    assert why(page.locator("article").first).startswith("The query names it outright")
    assert page.locator(".signals").count() == 0


def test_an_owners_pin_is_not_taken_for_a_name(visit, shared_links):
    assert "owner pinned it" in why(visit(shared_links, query="strange whistle").locator("article").first)


def test_the_empty_page_follows_the_product(visit, shared_links):
    page = visit(shared_links)
    page.locator("#examples h3", has_text="Errors: 2").wait_for()
    assert page.is_visible("[name=version]")
    page.select_option("[name=source]", "wheel")
    page.get_by_text("Try one from wheel").wait_for()
    assert page.locator("#examples :is(h3, button)").all_text_contents() == ["Guide sections: 1", "Care"]
    assert page.is_hidden("[name=version]") and page.is_hidden("[name=kind]")


def test_going_back_asks_the_server_again(visit, tmp_path):
    def build(text):
        write_files(tmp_path, {"docs/a.md": f"# Glaze\n\n{text} the bowl."})
        return build_index(tmp_path / "index", tmp_path / "docs", base_url=BASE_URL).id

    def search_and_go_back(change):
        page.fill("#query", "glaze")
        page.press("#query", "Enter")
        page.locator("article").wait_for()
        change()
        page.go_back()

    def rebuild():
        built = build("Fire")
        wait_until(lambda: server.index_id() == built)

    build("Dip")
    tokens = TokenFile(tmp_path / "tokens.json")
    record, secret = tokens.issue("ada", 1)
    with serving(tmp_path / "index", DOCBUDGET_TOKENS_FILE=tokens.path) as server:
        page = visit(server, query="bowl")
        paste(page, "#token", secret)
        page.locator("article", has_text="Dip").wait_for()
        search_and_go_back(rebuild)
        page.locator("article", has_text="Fire").wait_for()
        search_and_go_back(lambda: tokens.revoke(record.id))
        wait_for_status(page, "The token is revoked. Paste another into Access token.")
        assert page.locator("article").count() == 0


def test_a_link_to_a_later_page_survives_signing_in_with_oauth(visit, server, sample_index, issuer):
    cursor = cursor_after(server, "deployment", 700)
    settings = {"OAUTH_ISSUER": issuer.url, "OAUTH_SCOPE": "docs:read", "OAUTH_AUDIENCE": f"{PUBLIC_URL}/mcp"}
    with serving(sample_index, **{f"DOCBUDGET_{name}": value for name, value in settings.items()}) as guarded:
        page = visit(guarded, query="deployment", tokenBudget=700, cursor=cursor)
        wait_for_status(page, "needs a token")
        paste(page, "#token", issuer.token(scope="other")["Authorization"])
        wait_for_status(page, "The token lacks the scope docs:read. Paste another into Access token.")
        assert page.get_attribute("#token", "aria-invalid")
        bearer = issuer.token()["Authorization"]
        for text, finish in (
            (bearer, lambda: page.dispatch_event("#token", "paste")),
            (f"'Authorization: {bearer}'", lambda: page.press("#token", "Enter")),
            (bearer.split()[1], lambda: page.click("button.primary")),
        ):
            page.fill("#token", text)
            finish()
            wait_for_answer(page, server, "deployment", 700, cursor=cursor)
        assert "gives" in read_on(page.locator("article", has_text="…").first)


def test_a_server_that_hangs_is_waited_for_and_then_given_up(visit, sample_index):
    with serving(sample_index) as server:
        page = visit(server)
        page.locator("#examples button").first.wait_for()
        page.clock.install()
        server.process.send_signal(signal.SIGSTOP)
        try:
            page.click("#examples button")
            wait_for_status(page, "Waiting for the server")
            page.clock.fast_forward(20_000)
            wait_for_status(page, "did not answer in 20 seconds")
        finally:
            server.process.send_signal(signal.SIGCONT)
        page.keyboard.press("Enter")
        page.locator("article").first.wait_for()


def test_pages_have_a_number_and_a_way_back_and_keep_the_focus(visit, server):
    page = visit(server, query="deployment", tokenBudget=600)
    wait_for_answer(page, server, "deployment", 600)
    texts = [page.text_content("#exact")]
    page.focus("#next")
    while page.get_attribute("#next", "aria-disabled") == "false":
        page.keyboard.press("Enter")
        wait_for_status(page, f"page {len(texts) + 1}")
        texts.append(page.text_content("#exact"))
    assert len(texts) > 2 and page.evaluate("document.activeElement.id") == "next"
    page.reload()
    wait_for_status(page, f"page {len(texts)}")
    page.focus("#previous")
    for number in range(len(texts) - 1, 0, -1):
        page.keyboard.press("Enter")
        page.locator("#page", has_text=f"Page {number}").wait_for()
        assert page.text_content("#exact") == texts[number - 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"tokenBudget": 9000}, "Token budget must be a whole number from 100 to 4,800."),
        ({"kind": "poem"}, "There is no such kind. Choose another under Kind."),
        ({"alternatives": list("abcdef")}, "Other wordings takes at most five lines."),
    ],
)
def test_a_refusal_names_the_field(visit, server, arguments, message):
    page = visit(server, query="backup", **arguments)
    wait_for_status(page, message)
    assert page.get_attribute("[aria-invalid]", "name") in arguments


def test_a_page_of_an_older_index_leads_to_the_first(visit, server):
    cursor = cursor_after(server, "deployment", 700)
    page = visit(server, query="deployment", cursor=("1" if cursor[0] == "0" else "0") + cursor[1:])
    wait_for_status(page, "The documentation has changed")
    page.get_by_text("First results").click()
    wait_for_answer(page, server, "deployment")


def test_other_wordings_are_searched_and_credited(visit, server):
    wordings = ["wildcard host names", "TLS certificate"]
    page = visit(server, query="star padlock")
    page.fill("#alternatives", "\n".join(wordings))
    page.click("button.primary")
    wait_for_answer(page, server, "star padlock", alternatives=wordings)
    page.reload()
    assert re.search("found mostly by the wording “(.*)”", why(page.locator("article").first))[1] in wordings
    assert page.input_value("#alternatives").split("\n") == wordings
    assert "Wildcard" in page.locator("mark").all_text_contents()


@pytest.mark.parametrize(
    ("link", "said"),
    [
        ("README.md", "It lacks the word: damper."),
        ("https://kiln.example/damper.md", "Shown"),
        ("https://kiln.example/<b>gone</b>", "Not indexed"),
        ("https://kiln.example/draft.md", "--explain-url names its file"),
    ],
)
def test_why_not_this_page(visit, shared_links, link, said):
    page = visit(shared_links, query="damper bearing", tokenBudget=100)
    paste(page, "#why-not", link)
    page.locator("#verdict", has_text=said).wait_for()
    wait_for_answer(page, shared_links, "damper bearing", 100)
