import shutil

import pytest

from tests.server.support import ACTIVE_TOKEN, TOKENS, serving

MARKUP = '<img src="x" onerror="document.title = 1"><script>document.title = 1</script>'
CONFIG = """
[[source]]
path = "web.md"
base_url = "https://docs.example.com/"
[[source]]
path = "local.md"
[[source]]
path = "errors.yaml"
link = "javascript:void(0)//{name}"
"""


def test_the_page_is_told_where_the_tokens_went(server, sample):
    answer = server.get("/playground/search?query=deployments&tokenBudget=700").json()
    assert answer["text"] == sample.search("deployments", 700).text
    assert sum(answer["spent"].values()) == answer["tokens"]
    assert "deployment" in answer["matches"]


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        flags = ["--disable-background-networking", "--no-proxy-server"]
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(browser):
    """Opens a server's page, which must then raise no error and load nothing from elsewhere."""
    page, errors, requested, visited = browser.new_page(), [], [], []
    page.on("pageerror", lambda error: errors.append(error))
    page.on("request", lambda request: requested.append(request.url))

    def visit(server):
        visited.append(str(server.base_url))
        page.goto(visited[-1])
        return page

    yield visit
    page.close()
    assert not errors
    assert all(url.startswith(tuple(visited)) for url in requested)


@pytest.fixture(scope="module")
def guarded(index_of):
    files = {
        "docbudget.toml": CONFIG,
        "web.md": f"# Widget `<b>bold</b>`\n\nA widget:\n\n```html\n{MARKUP}\n{'w' * 150}\n```\n",
        "local.md": "# Local widget\n\nThis widget has no base URL.\n",
        "errors.yaml": "errors:\n- code: widget_gone\n  status: 410\n  cause: The widget is gone.\n",
    }
    with serving(index_of(files), DOCBUDGET_TOKENS_FILE=TOKENS) as client:
        yield client


def shown(page, sample, query, budget, **filters):
    text = sample.search(query, budget, **filters).text
    page.locator("#status", has_text=f"of {budget} tokens").wait_for()
    page.locator("#exact").evaluate(
        "async (node, text) => { for (let n = 0; n < 600 && node.textContent !== text; n++)"
        " await new Promise((go) => setTimeout(go, 50)); }",
        text,
    )
    return page.text_content("#exact") == text


@pytest.mark.services
def test_by_keyboard_alone(visit, server, sample):
    page = visit(server)
    page.locator("#query:focus").wait_for()
    page.keyboard.type("deployment")
    page.keyboard.press("Enter")
    assert shown(page, sample, "deployment", 1200)
    assert "deployment" in page.locator("mark").all_text_contents()
    assert sum(int(text.split()[-1]) for text in page.locator("#legend li").all_text_contents()) == 1200
    for key in ("Tab", "Tab", "Home"):
        page.keyboard.press(key)
    assert shown(page, sample, "deployment", 100)
    for key in ("Tab", "e"):
        page.keyboard.press(key)
    assert shown(page, sample, "deployment", 100, kind="error")
    for key in ("Tab", "Tab"):
        page.keyboard.press(key)
    assert page.get_attribute(":focus", "href").startswith("https://docs.quayside.example/errors#")


@pytest.mark.services
def test_a_token_is_asked_for_and_documentation_stays_text_at_phone_width(visit, guarded):
    page = visit(guarded)
    page.set_viewport_size({"width": 320, "height": 640})
    page.fill("#query", "widget")
    page.locator("#status", has_text="needs a token").wait_for()
    page.fill("#token", ACTIVE_TOKEN)
    page.press("#token", "Enter")
    page.locator("article").nth(2).wait_for()
    assert MARKUP in page.text_content("#excerpts")
    assert page.locator("#answer :is(img, script, b)").count() == 0
    assert page.title() == "docbudget playground"
    assert page.locator("span.source").count() == 2
    assert page.get_attribute("#answer a", "href").startswith("https://docs.example.com/web")
    assert page.locator("#answer a").count() == 1
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert ACTIVE_TOKEN not in page.url
