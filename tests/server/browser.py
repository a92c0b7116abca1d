"""Waits on the playground in a browser."""


def wait_for_answer(page, server, query, budget=1200, **arguments):
    """Until the page holds just what the tool gives."""
    text = server.get("/v1/search", params={"query": query, "tokenBudget": budget, **arguments}).text
    page.locator("#status", has_text=f"of {budget:,} tokens").wait_for()
    held = page.locator("#exact").evaluate(
        "async (node, text) => { for (let n = 0; n < 600 && node.textContent !== text; n++)"
        " await new Promise((go) => setTimeout(go, 50)); return node.textContent; }",
        text,
    )
    assert held == text


def wait_for_status(page, text):
    page.locator("#status", has_text=text).wait_for()
