import pytest
from hypothesis import HealthCheck, settings

from search import DocSearch
from tests.support import BASE_URL, SAMPLE_CONFIG, build_index, write_files

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    """The index of `corpus/`. Tests must not change it."""
    out = tmp_path_factory.mktemp("sample") / "index"
    build_index(out, config=SAMPLE_CONFIG)
    return out


@pytest.fixture(scope="session")
def sample(sample_index):
    return DocSearch.open(sample_index)


@pytest.fixture(scope="session")
def index_of(tmp_path_factory):
    """Builds an index of these files, by their `docbudget.toml` if they have one, and returns its folder."""

    def index_of(files, **flags):
        folder = tmp_path_factory.mktemp("site")
        docs, out = write_files(folder / "docs", files), folder / "index"
        if "docbudget.toml" in files:
            build_index(out, config=docs / "docbudget.toml", **flags)
        else:
            build_index(out, docs, **{"base_url": BASE_URL, **flags})
        return out

    return index_of
