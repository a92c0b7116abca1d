import os
import sys

import pytest

from search.index.layout import current_generation
from search.index.manifest import Manifest
from tests.pipeline.helpers import Edition, answer
from tests.server.support import running
from tests.support import BASE_URL, build_index, free_port, is_listening, wait_until, write_files


def _edition(folder, name, pages):
    """Every page names its edition, so an answer that mixes two equals neither's."""
    text = "# Service {0}\n\nIn edition {1}, rotate the signing key of service {0} every {0} days.\n"
    docs = write_files(folder / "docs", {f"{name}-{n}.md": text.format(n, name) for n in range(2, 2 + pages)})
    index = folder / "index"
    build_index(index, docs, base_url=BASE_URL)
    assert answer(index).count(f"edition {name}") > 1
    return Edition(docs, index, Manifest.read(current_generation(index)).id, answer(index))


@pytest.fixture(scope="session")
def old(tmp_path_factory):
    return _edition(tmp_path_factory.mktemp("old"), "alpha", 3)


@pytest.fixture(scope="session")
def new(tmp_path_factory):
    return _edition(tmp_path_factory.mktemp("new"), "bravo", 5)


@pytest.fixture(scope="session")
def s3_endpoint(tmp_path_factory):
    port, log = free_port(), tmp_path_factory.mktemp("moto") / "log"
    with running([sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", port], log) as process:
        wait_until(lambda: process.poll() is not None or is_listening(port))
        assert process.poll() is None, log.read_text()
        yield f"http://127.0.0.1:{port}"


@pytest.fixture
def bucket(s3_endpoint, monkeypatch, tmp_path):
    """An empty bucket's address. This process and its children can reach no other S3."""
    import boto3

    for name in [name for name in os.environ if name.startswith("AWS_")]:
        monkeypatch.delenv(name)
    variables = {
        "AWS_ENDPOINT_URL": s3_endpoint,
        "AWS_ACCESS_KEY_ID": "testing",
        "AWS_SECRET_ACCESS_KEY": "testing-secret-key",
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_EC2_METADATA_DISABLED": "true",
        "AWS_CONFIG_FILE": os.devnull,
        "AWS_SHARED_CREDENTIALS_FILE": os.devnull,
        "no_proxy": "127.0.0.1",
    }
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    name = f"docs-{os.urandom(4).hex()}"
    client = boto3.session.Session().client("s3")
    client.create_bucket(Bucket=name)
    client.close()
    return f"s3://{name}/index"


@pytest.fixture
def redis_url(tmp_path):
    port = free_port()
    with running(
        ["redis-server", "--bind", "127.0.0.1", "--port", port, "--save", ""], tmp_path / "redis.log"
    ):
        wait_until(lambda: is_listening(port))
        yield f"redis://127.0.0.1:{port}/0"
