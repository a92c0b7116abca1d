import gc
import os
import shutil
import threading
from urllib.parse import urlencode

import pytest

from tests.server.issuer import PUBLIC_URL, Issuer
from tests.server.support import app_client, serving


@pytest.fixture(scope="session")
def anyio_backend():
    return "asyncio"


@pytest.fixture(autouse=True)
def no_inherited_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("DOCBUDGET_")]:
        monkeypatch.delenv(name)


@pytest.fixture(scope="session")
def server(sample_index):
    """An open server on the sample, with default settings."""
    with serving(sample_index) as client:
        yield client


@pytest.fixture
def issuer():
    with Issuer() as issuer:
        threading.Thread(target=issuer.serve_forever, args=(0.01,)).start()
        yield issuer
        issuer.answering.set()
        issuer.shutdown()


@pytest.fixture
def client_with(sample_index, issuer):
    """Makes clients of an app that trusts the issuer."""
    yield lambda **settings: app_client(
        sample_index, oauth_issuer=issuer.url, oauth_scope="docs:read", public_url=PUBLIC_URL, **settings
    )
    # An app follows its issuer until it is collected.
    gc.collect()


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

    def visit(server, path="/", **parameters):
        visited.append(str(server.base_url))
        page.goto(f"{visited[-1]}{path}?{urlencode(parameters, doseq=True)}".removesuffix("?"))
        return page

    visit.searches = lambda: [url for url in requested if "playground/search" in url]
    yield visit
    page.close()
    assert not errors
    assert all(url.startswith((*visited, "data:")) for url in requested)
