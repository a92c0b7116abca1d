"""Each stage at which an entry can be lost is told from the others."""

import json

import pytest

from search.evaluation.diagnosis import Inquest
from search.evaluation.questions import read_questions
from search.evaluation.report import Examiner
from search.index.passed_over import passed_over
from search.query.request import Request
from tests.support import BASE_URL, run
from tests.tools.support import engine_of

LONG = " ".join(f"Shelf {n} takes {n + 2} props and a cone." for n in range(30))
FILES = {
    "docbudget.toml": f'base_url = "{BASE_URL}"\n'
    '[[source]]\nname = "kiln"\npath = "new"\nversion = "5"\nexclude = ["internal"]\n'
    '[[source]]\nname = "kiln"\npath = "old"\nversion = "4"\n'
    '[[source]]\nname = "wheel"\npath = "wheel"\n',
    "new/damper.md": "# Damper\n\n## Squeak\n\nGrease the damper rail to stop a squeak.\n",
    "new/fan.md": f"# Fan\n\nThe fan is beside the damper.\n\n{LONG}\n\nIt hums at night.\n",
    "new/glaze.md": "# Glaze\n\nDip the bowl.\n",
    "new/later/glaze.md": "# Glaze\n\nDip the bowl.\n",
    "new/empty.md": "",
    "new/internal/plans.md": "# Plans\n\nA quieter damper.\n",
    **{f"new/vent{n}.md": f"# Vent {n}\n\nClean vent {n} with a brush, then {n} times.\n" for n in range(9)},
    "old/notches.md": "# Notches\n\nThe damper has notches.\n",
    "wheel/pedal.md": "# Pedal\n\nOil the pedal to stop a squeak.\n",
}


@pytest.fixture(scope="module")
def index(index_of):
    return index_of(FILES)


@pytest.mark.parametrize(
    ("arguments", "link", "stage", "said"),
    [
        ({}, "damper.md", "shown", "excerpt 1 of"),
        ({}, "dampr.md", "not indexed", f"Near matches: {BASE_URL}damper.md"),
        ({}, "damper.md#rail", "not indexed", "no anchor 'rail'"),
        ({}, "empty/", "not indexed", "empty.md: holds no text"),
        ({}, "internal/plans.md", "not indexed", "internal: "),
        ({"query": "bowl"}, "later/glaze.md", "not indexed", f"repeats {BASE_URL}glaze.md"),
        ({}, "notches.md", "filtered", "version 4, which is not the default"),
        ({"version": "4"}, "damper.md", "filtered", "version 5, and the search is in 4"),
        ({"source": "kiln"}, "pedal.md", "filtered", "in wheel, and the search is kept to kiln"),
        ({"kind": "error"}, "damper.md", "filtered", "kind resource"),
        ({"language": "de"}, "damper.md", "filtered", "Languages here: en"),
        ({}, "glaze.md", "no candidate", "none of the query's words. It lacks the words: damper, squeak."),
        ({"query": "grease damper rail squeak"}, "fan.md", "outranked", "“Damper › Squeak”"),
        ({"query": "clean vent"}, "vent8.md", "outranked", "number 9"),
    ],
)
def test_stages(index, arguments, link, stage, said):
    inquest = Inquest(engine_of(index), Request.of({"query": "damper squeak", **arguments}), 100)
    found = inquest.about_link(BASE_URL + link, passed_over(index))
    assert (found.stage, said in str(found)) == (stage, True), found


def test_the_next_entry_lacks_only_room_and_the_budget_named_shows_it(index):
    engine, request = engine_of(index), Request.checked("clean vent")
    inquest = Inquest(engine, request, 100)
    following = inquest.answer.ranking.found.entry(inquest.answer.ranking.order[len(inquest.answer.shown)])
    found = inquest.about([following])
    assert found.stage == "no room" and found.reason.endswith("A budget of 200 shows it.")
    assert Inquest(engine, request, 200).about([following]).stage == "shown"


def test_a_translation_gives_way_to_the_querys_language(sample_index):
    inquest = Inquest(engine_of(sample_index), Request.checked("revoke a token"), 1200)
    found = inquest.about_link("/fr/tokens/")
    assert found.stage == "filtered" and "/en/tokens/ matches better" in found.reason


@pytest.mark.parametrize(
    ("link", "stage", "said"),
    [
        ("domains/#certificates", "no candidate", "It lacks the words: revoke, token."),
        # Three pages end so, and any would do.
        ("/tokens/", "shown", "It is excerpt"),
        ("/en/domains/#certificate", "not indexed", "no anchor 'certificate'. Near matches: certificates"),
    ],
)
def test_the_end_of_a_link_will_do_as_it_does_for_eval(sample_index, link, stage, said):
    inquest = Inquest(engine_of(sample_index), Request.checked("revoke a token"), 1200)
    found = inquest.about_link(link, {"drafts/domains.md": "a draft"})
    assert (found.stage, said in str(found)) == (stage, True), found


def test_only_the_owner_learns_of_a_file_that_was_passed_over(index):
    link = f"{BASE_URL}internal/plans.md"
    assert "passed over" not in str(
        Inquest(engine_of(index), Request.checked("damper"), 300).about_link(link)
    )
    done = run("search", "query", "damper", "--index", index, "--explain-url", link)
    assert "passed over" in done.stderr and "passed over" not in done.stdout and "Grease" in done.stdout


def test_eval_sends_each_questions_arguments_and_explains_each_miss(index, tmp_path):
    lines = [
        {"query": "zzzqq", "alternatives": "pedal", "url": "pedal.md"},
        {"query": "squeak", "source": "kiln", "url": "pedal.md"},
        {"query": "fan beside", "passage": "hums at night"},
        {"query": "fan", "passage": "sings at dawn"},
        {"query": "fan", "found": True},
        {"query": "Kubernetes fan", "found": True},
    ]
    (path := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, lines)))
    misses = Examiner(engine_of(index)).report(read_questions(path), 100).misses
    stages = {"2": "filtered", "3": "no room", "4": "not indexed", "6": "not found"}
    assert {each.id: each.stage for each in misses} == stages
    assert "Not found: Kubernetes" in misses[-1].why


@pytest.mark.parametrize(
    ("link", "said"), [("damper.md#squeek", "Near matches: squeak"), ("internal/plans.md", "passed over")]
)
def test_eval_says_why_an_expected_link_leads_nowhere(index, tmp_path, link, said):
    (path := tmp_path / "questions.jsonl").write_text(json.dumps({"query": "damper", "url": link}))
    (miss,) = Examiner(engine_of(index), passed_over(index)).report(read_questions(path), 300).misses
    assert miss.stage == "not indexed" and said in miss.why
