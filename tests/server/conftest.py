import os

import pytest

from tests.server.support import serving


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
