import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import httpx2
import pytest

from search.index.layout import current_generation
from search.releases.store import Store
from search.server.personal_tokens import TokenFile
from tests.pipeline.helpers import QUERY, call_tool, search, under_load, wait_for_a_run_of
from tests.server.support import events, serving
from tests.support import wait_until

pytestmark = pytest.mark.services


@pytest.fixture
def start_replicas(bucket, redis_url, old, tmp_path):
    Store(bucket).publish(current_generation(old.index))
    tokens = TokenFile(tmp_path / "tokens.json")
    _, secret = tokens.issue("agent", 1)
    shared = {"DOCBUDGET_REDIS_URL": redis_url, "DOCBUDGET_TOKENS_FILE": tokens.path}
    with ExitStack() as stack, ThreadPoolExecutor() as pool:

        def start_replicas(limit):
            limits = {"DOCBUDGET_CALLS_PER_MINUTE": limit, "DOCBUDGET_CALLS_PER_HOUR": limit}
            starts = [serving(bucket, folder=tmp_path, **shared, **limits) for _ in range(2)]
            replicas = list(pool.map(stack.enter_context, starts))
            for replica in replicas:
                replica.headers["Authorization"] = f"Bearer {secret}"
            return replicas

        yield start_replicas


def test_publishing_and_losing_a_replica_under_load(start_replicas, bucket, old, new):
    survivor, lost = replicas = start_replicas(limit=1_000_000)
    turns = itertools.cycle(replicas)

    def balanced(call):
        """As a load balancer does, tries the other replica when a connection fails."""
        replica = next(turns)
        try:
            return call(replica)
        except httpx2.TransportError:
            assert replica is lost
            return call(survivor)

    calls = [lambda: balanced(search), lambda: balanced(call_tool)]
    with under_load(*calls) as answers:
        wait_for_a_run_of(old.answer, answers)
        Store(bucket).publish(current_generation(new.index))
        wait_until(lambda: survivor.index_id() == lost.index_id() == new.id)
        wait_for_a_run_of(new.answer, answers)
        Store(bucket).make_current(old.id)
        lost.process.kill()
        wait_until(lambda: survivor.index_id() == old.id)
        wait_for_a_run_of(old.answer, answers)
    assert set(answers) == {old.answer, new.answer}
    assert not events(survivor.log, "reload_failed")


def test_replicas_share_one_limit(start_replicas):
    replicas = start_replicas(limit=6)
    statuses = [each.get("/v1/search", params={"query": QUERY}).status_code for each in replicas * 4]
    assert statuses == [200] * 6 + [429] * 2
