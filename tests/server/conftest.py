import gc
import os
import threading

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
