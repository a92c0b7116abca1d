import pytest
from hypothesis import given
from hypothesis import strategies as st

from search.errors import RequestError
from search.tools.catalogue import TOOLS
from search.tools.tool import refusal
from tests.support import count
from tests.tools.support import SITE, call, engine_of

BUDGETS = st.integers(100, 300) | st.integers(100, 4800)
QUERIES = [
    "widgets",
    "search",
    "token",
    "deployment",
    "word7 row value step",
    "デプロイ",
    "long title",
    "faraway",
]
JUNK = (
    st.text()
    | st.builds(
        str.__mul__, st.sampled_from(["🧬", "龘", "\ud800", "/x9", '"\\', "\0"]), st.integers(1, 5000)
    )
    | st.integers()
    | st.floats()
    | st.lists(st.text(), max_size=3)
)
USUAL = {
    "documentation_search": {"query": "deployment"},
    "documentation_read": {"url": f"{SITE}errors"},
    "search_api": {"query": "project", "limit": 25},
    "describe_api": {"path": "/tokens"},
    "toolset_read": {"domain": "project"},
    "read_skill": {"name": "first-deployment"},
    "search": {"query": "deployment"},
    "fetch": {"id": f"{SITE}en/tokens/"},
}


def good_arguments(engine, name):
    snapshot = engine.snapshot
    links = [snapshot.head(number).url for number in range(len(snapshot.entries))]
    links = st.sampled_from(links) | st.sampled_from(snapshot.page_urls)
    operations = [snapshot.head(number).operation for number in snapshot.names.operations]
    values = {
        "documentation_read": {"url": links},
        "fetch": {"id": links},
        "describe_api": {"name": st.sampled_from([each.id or each.tool for each in operations])},
        "toolset_read": {"domain": st.sampled_from(["", *(each.domain for each in operations)])},
        "read_skill": {"name": st.sampled_from(["", "first-deployment"] if snapshot.names.skills else [""])},
    }
    return st.fixed_dictionaries(values.get(name, {"query": st.sampled_from(QUERIES)}))


@pytest.mark.parametrize("name", TOOLS)
def test_every_answer_is_within_its_budget(engine, hard, name):
    cases = st.one_of(st.tuples(st.just(each), good_arguments(each, name)) for each in (engine, hard))

    @given(cases, BUDGETS)
    def check(case, budget):
        try:
            reply = call(case[0], name, tokenBudget=budget, **case[1])
        except RequestError as error:
            assert (name, error.code) == ("fetch", "budget_too_small")
        else:
            assert 0 < count(reply.text) == reply.tokens <= budget

    check()


@pytest.mark.parametrize("name", TOOLS)
@given(data=st.data())
def test_any_argument_gets_an_answer_or_a_refusal_within_100_tokens(hard, name, data):
    names = st.sampled_from([*TOOLS[name].parameters, "tokenBudget", "🧬" * 200])
    arguments = {**USUAL[name], "tokenBudget": 100, **data.draw(st.dictionaries(names, JUNK, max_size=2))}
    try:
        reply = TOOLS[name].call(hard, arguments)
    except RequestError as error:
        text = refusal(error, hard.snapshot.counter, f"{error.code}: {{}}".format)
        assert count(text) <= 100
        assert error.cause in text
    else:
        assert count(reply.text) <= float(arguments["tokenBudget"])


@pytest.mark.parametrize("name", TOOLS)
@pytest.mark.parametrize("budget", [99, 4801, 150.5, "many", True])
def test_a_budget_out_of_range_is_refused_not_clamped(engine, name, budget):
    with pytest.raises(RequestError, match="from 100 to 4800"):
        call(engine, name, tokenBudget=budget, **USUAL[name])


@pytest.mark.parametrize("name", TOOLS)
@pytest.mark.parametrize("budget", [100, 150, 450])
def test_headroom_shrinks_every_answer(sample_index, name, budget):
    reply = call(engine_of(sample_index, 1.5), name, tokenBudget=budget, **USUAL[name])
    assert 0 < count(reply.text) <= budget / 1.5
