import pytest

from tests.code.support import Read, config, distribution, node_package


@pytest.fixture(autouse=True)
def no_active_environment(monkeypatch):
    for name in ("VIRTUAL_ENV", "CONDA_PREFIX"):
        monkeypatch.delenv(name, raising=False)


@pytest.fixture
def project(tmp_path):
    return lambda files: Read(tmp_path, files)


@pytest.fixture
def python(project):
    """Reads the distribution `kiln`, from its files or from the text of its `__init__.py`."""

    def python(files, others=None):
        files = {"kiln/__init__.py": files} if isinstance(files, str) else files
        return project(config("pypi:kiln") | distribution(files) | (others or {}))

    return python


@pytest.fixture
def typescript(project):
    def typescript(files, others=None, **manifest):
        files = {"index.d.ts": files} if isinstance(files, str) else files
        return project(config("npm:kiln") | node_package(files, **manifest) | (others or {}))

    return typescript
