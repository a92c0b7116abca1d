from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from bench.packing.knapsack import Item, best_choice, knapsack_answer
from search.docsearch import Engine
from search.index.snapshot import Snapshot
from tests.support import count

# Two entries in pre-order: where each item's dependents end, and what each depends on.
ENDS = [4, 3, 3, 4, 7, 6, 7]
PARENTS = [None, 0, 1, 0, None, 4, 4]


@given(st.lists(st.tuples(st.integers(1, 9), st.integers(0, 9)), min_size=7, max_size=7), st.integers(0, 40))
def test_it_equals_trying_every_choice(costs_and_values, room):
    items = [Item(0, at, cost, value) for at, (cost, value) in enumerate(costs_and_values)]

    def is_allowed(choice):
        taken = {None, *(item.piece for item in choice)}
        return sum(item.cost for item in choice) <= room and all(
            PARENTS[item.piece] in taken for item in choice
        )

    choices = filter(is_allowed, (each for size in range(8) for each in combinations(items, size)))
    chosen = best_choice(items, ENDS, room)
    assert is_allowed(chosen)
    assert sum(item.value for item in chosen) == max(sum(item.value for item in each) for each in choices)


def test_greedy_never_beats_it(sample_index):
    text, share = knapsack_answer(Engine(Snapshot.open(sample_index)), "revoke a token", 300)
    assert 200 < count(text) <= 300
    assert 0.5 < round(share, 9) <= 1
