import pytest

from tests.server.browser import wait_for_answer
from tests.server.support import ACTIVE_TOKEN, TOKENS, serving

in_a_browser = pytest.mark.services

MARKUP = '<img src="x" onerror="document.title = 1"><script>document.title = 1</script>'
CONFIG = """
[[source]]
path = "web.md"
name = "cloud"
base_url = "https://docs.example.com/"
[[source]]
path = "local.md"
name = "desktop"
[[source]]
path = "errors.yaml"
link = "javascript:void(0)//{name}"
"""
WEB = f"""# Widget `<b>bold</b>`

A **widget** has `__init__`:

```html
{MARKUP}
{"w" * 150}
```

| Widget | Takes |
|---|---|
| small | `a\\|b` |

3. Turn the widget.
4. Let go.

## Sprockets

Spin a sprocket:

```python
sprocket.spin()
```

```go
sprocket.Spin()
```
"""


def test_the_page_is_told_where_the_tokens_went(server, sample):
    answer = server.get("/playground/search?query=deployments&tokenBudget=700").json()
    assert answer["text"] == sample.search("deployments", 700).text
    assert sum(answer["spent"].values()) == answer["tokens"]
    assert min(answer["spent"].values()) > 0
    assert "deployment" in answer["matches"]


def test_every_example_finds_its_own_kind(server):
    examples = server.get("/playground/index").json()["examples"]
    for kind, queries in examples.items():
        assert queries
        for query in queries:
            excerpts = server.get("/playground/search", params={"query": query}).json()["excerpts"]
            assert kind in [each["kind"] for each in excerpts]


@pytest.fixture(scope="module")
def guarded(index_of):
    files = {
        "docbudget.toml": CONFIG,
        "web.md": WEB,
        "local.md": "# Local widget\n\nThis widget has no base URL.\n",
        "errors.yaml": "errors:\n- code: widget_gone\n  status: 410\n  cause: The widget is gone.\n",
    }
    with serving(index_of(files), DOCBUDGET_TOKENS_FILE=TOKENS) as client:
        yield client


def signed_in(page):
    page.locator("#status", has_text="needs a token").wait_for()
    page.fill("#token", ACTIVE_TOKEN)
    page.press("#token", "Enter")
    page.locator("article").first.wait_for()
    return page


@in_a_browser
def test_by_keyboard_alone(visit, server):
    page = visit(server)
    page.locator("#examples button").first.wait_for()
    page.keyboard.type("deployment")
    page.keyboard.press("Enter")
    wait_for_answer(page, server, "deployment")
    assert "deployment" in page.locator("mark").all_text_contents()
    legend = page.locator("#legend li").all_text_contents()
    assert sum(int(text.split()[-1].replace(",", "")) for text in legend) == 1200
    for key in ("Tab", "Tab", "Home"):
        page.keyboard.press(key)
    wait_for_answer(page, server, "deployment", 100)
    for key in ("Tab", "Tab", "e"):
        page.keyboard.press(key)
    wait_for_answer(page, server, "deployment", 100, kind="error")
    assert page.is_hidden("#exact")
    page.press("#show-exact", "Enter")
    assert page.is_visible("#exact") and page.is_hidden("#excerpts")


@in_a_browser
def test_the_search_lives_in_the_address(visit, server):
    page = visit(server, query="jeton & clé", tokenBudget=333, language="fr")
    wait_for_answer(page, server, "jeton & clé", 333, language="fr")
    page.select_option("[name=language]", "en")
    page.fill("#query", "backup")
    page.press("#query", "Enter")
    page.reload()
    wait_for_answer(page, server, "backup", 333, language="en")
    page.go_back()
    page.go_back()
    wait_for_answer(page, server, "jeton & clé", 333, language="fr")
    assert (page.input_value("#query"), page.input_value("[name=language]")) == ("jeton & clé", "fr")


@in_a_browser
def test_an_empty_page_offers_examples(visit, server):
    page = visit(server)
    query = page.text_content("#examples button")
    page.click("#examples button")
    wait_for_answer(page, server, query)
    assert page.is_hidden("#examples")
    page.fill("#query", "")
    page.locator("#examples button").first.wait_for()


@in_a_browser
def test_results_follow_the_budget_with_few_calls(visit, server):
    page = visit(server, query="deployment", tokenBudget=300)
    wait_for_answer(page, server, "deployment", 300)
    stops = int(page.get_attribute("#slider", "max"))
    assert int(page.input_value("#slider")) > stops / 4
    page.locator("#slider").evaluate(
        "async (slider) => { while (slider.value !== slider.max) { slider.stepUp();"
        " slider.dispatchEvent(new Event('input')); await new Promise((go) => setTimeout(go, 10)); } }"
    )
    wait_for_answer(page, server, "deployment", 4800)
    assert len(visit.searches()) < stops / 5
    page.fill("#budget", "137")
    wait_for_answer(page, server, "deployment", 137)
    page.go_back()
    wait_for_answer(page, server, "deployment", 300)
    page.fill("#budget", "50")
    page.press("#budget", "Enter")
    page.locator("#status.refused", has_text="from 100 to 4,800").wait_for()


@in_a_browser
def test_a_late_answer_does_not_stop_the_search_for_a_newer_budget(visit, server):
    page = visit(server, query="deployment")
    wait_for_answer(page, server, "deployment")
    # The budget moves again just as the answer for 300 arrives.
    page.evaluate(
        """() => { const real = fetch; window.fetch = async (...call) => {
          window.fetch = real;
          const body = await (await real(...call)).text();
          budget.value = 500;
          budget.dispatchEvent(new Event("input"));
          return { ok: true, text: () => body };
        }; }"""
    )
    page.fill("#budget", "300")
    wait_for_answer(page, server, "deployment", 500)


@in_a_browser
def test_the_page_does_not_insist_after_a_429(visit, sample_index):
    with serving(sample_index, "--public", DOCBUDGET_CALLS_PER_HOUR=1) as limited:
        page = visit(limited, query="deployment")
        page.locator("article").first.wait_for()
        page.press("#query", "Enter")
        page.locator("#status", has_text="Over the rate limit. Wait").wait_for()
        for _ in range(3):
            page.press("#query", "Enter")
        page.locator("#status", has_text="Over the rate limit. Wait").wait_for()
        assert len(visit.searches()) == 2


@in_a_browser
def test_old_answers_go_and_failures_are_plain(visit, server):
    page = visit(server, query="deployment")
    wait_for_answer(page, server, "deployment")
    page.fill("#query", "backup")
    assert page.is_hidden("#answer") and not page.text_content("#status")
    for failure, message in (
        (lambda route: route.fulfill(status=502, body="<h1>Bad gateway</h1>"), "answered with status 502"),
        (lambda route: route.fulfill(status=200, body="<h1>Sign in</h1>"), "cannot be read"),
        (lambda route: route.abort(), "cannot be reached"),
    ):
        page.route("**/playground/search*", failure)
        page.press("#query", "Enter")
        page.locator("#status.refused", has_text=message).wait_for()
    page.fill("#query", "backups")
    assert not page.text_content("#status")


@in_a_browser
def test_reasons_and_further_results(visit, server):
    page = visit(server, query="deployment")
    answer = server.get("/playground/search?query=deployment").json()
    page.get_by_text("Why this rank").first.click()
    share = answer["excerpts"][0]["evidence"]["sentence"]
    assert f"In one sentence or line{share:.0%}" in page.text_content(".signals")

    page.click("#next")
    wait_for_answer(page, server, "deployment", cursor=answer["cursor"])
    page.reload()
    wait_for_answer(page, server, "deployment", cursor=answer["cursor"])


@in_a_browser
def test_reading_on_shows_what_the_excerpt_did_not(visit, server):
    def read_on(query, budget, title=""):
        page = visit(server, query=query, tokenBudget=budget)
        page.locator("article", has_text=title or query).get_by_text("Read on").first.click()
        page.locator(".reading .caption", has_not_text="Reading…").wait_for()
        return page

    whole = server.get("/v1/documentation_read", params={"url": "POST /tokens"})
    assert read_on("POST /tokens", 100).text_content(".reading .exact") == whole.text
    assert read_on("create a token", 2400, "› Create a token").text_content(".reading h4") == "Scopes"
    assert "all that there is" in read_on("scope_missing", 1200).text_content(".reading")


@in_a_browser
def test_a_card_sets_off_its_parameters_and_labels(visit, server):
    card = visit(server, query="deployment.rollback").locator("article .card").first
    card.wait_for()
    assert "projectId" in card.locator("li code").all_text_contents()
    assert "Scopes:" in card.locator(".label").all_text_contents()


@in_a_browser
def test_more_can_be_read_part_by_part(visit, server):
    asked = (
        {"query": query, "tokenBudget": n} for query in ("deployment", "token") for n in range(150, 1500, 10)
    )
    answers = ((each, server.get("/playground/search", params=each).json()) for each in asked)
    arguments, answer = next(pair for pair in answers if pair[1]["more"])
    page = visit(server, **arguments)
    page.locator("#more li").first.wait_for()
    assert page.locator("#more a").all_text_contents() == [lead["url"] for lead in answer["more"]]
    # A small budget makes the sample's short sections span parts.
    page.route(
        "**/documentation_read*", lambda route: route.continue_(url=f"{route.request.url}&tokenBudget=100")
    )
    page.get_by_text("Read on").first.click()
    page.get_by_text("Next part").click()
    page.locator(".reading .prose").nth(1).wait_for()
    assert "cursor=" not in page.text_content(".reading .prose")


@in_a_browser
def test_documentation_is_rendered_and_stays_text_at_phone_width(visit, guarded):
    page = visit(guarded, query="widget")
    page.set_viewport_size({"width": 320, "height": 640})
    signed_in(page)
    assert MARKUP in page.text_content(".prose pre")
    assert page.locator(".prose th, .prose td").all_text_contents() == ["Widget", "Takes", "small", "a|b"]
    assert page.text_content(".prose strong mark") == "widget"
    assert page.text_content(".prose p code") == "__init__"
    assert "3. " in page.get_attribute(".prose li", "style")
    assert page.locator("#answer :is(img, script, b)").count() == 0
    assert page.locator("span.source").count() == 2
    links = page.locator("#answer a").evaluate_all("(links) => links.map((link) => link.href)")
    assert links and all(link.startswith("https://docs.example.com/web") for link in links)
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    signed_in(visit(guarded, query=f"widget {MARKUP}"))
    assert page.locator("main :is(img, script)").count() == 0
    assert page.title() == "docbudget playground"


@in_a_browser
def test_the_token_is_kept_nowhere_and_a_new_one_drops_the_answer(visit, guarded):
    page = signed_in(visit(guarded, query="widget"))
    kept = page.evaluate(
        "JSON.stringify([location, history.state, localStorage, sessionStorage, document.cookie])"
    )
    assert ACTIVE_TOKEN not in kept + "".join(visit.searches())
    page.fill("#token", "dbt_wrong")
    assert page.locator("article").count() == 0
    page.press("#token", "Enter")
    page.locator("#status.refused", has_text="not valid").wait_for()
    page.fill("#token", ACTIVE_TOKEN)
    assert not page.text_content("#status")


@in_a_browser
def test_the_product_and_code_language_filters(visit, guarded):
    page = signed_in(visit(guarded, query="spin a sprocket", codeLanguage="go"))
    assert page.locator(".prose pre").all_text_contents() == ["sprocket.Spin()"]
    page.fill("#query", "widget")
    page.select_option("[name=source]", "desktop")
    page.locator("article").first.wait_for()
    assert page.locator("article").count() == 1
    assert "Local widget" in page.text_content("article h3")


@in_a_browser
def test_the_routes_page_needs_no_network_and_no_token(visit, guarded):
    visit(guarded, "/docs").locator(".opblock", has_text="/v1/search_api").wait_for()
