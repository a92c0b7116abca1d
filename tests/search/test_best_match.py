"""What leads an answer, and what the answer says of it, is true at any budget."""

import json
import re

import pytest

from search import DocSearch
from tests.support import BASE_URL

REFERENCE = (
    "# Bilge\n\n## The sump\n\nPump timing follows the tide: it starts at the ebb, and stops at the flood."
)
CROWD = "# Notes\n\n" + "".join(f"## 4.{n}\n\nPump timing was tuned for model {n}.\n\n" for n in range(300))


def config(*tables):
    return f'base_url = "{BASE_URL}"\n' + "".join(f"[[source]]\n{each}\n" for each in tables)


@pytest.mark.parametrize(
    "files",
    [
        {"changelog.md": CROWD},
        {"forum.md": CROWD, "docbudget.toml": config('path = "forum.md"\nweight = 0.1', 'path = "bilge.md"')},
    ],
    ids=["release notes", "a light source"],
)
def test_many_lesser_matches_do_not_crowd_out_the_reference(index_of, files):
    docs = DocSearch.open(index_of({**files, "bilge.md": REFERENCE}))
    assert {docs.search("pump timing", each).excerpts[0].url for each in (300, 1200, 4800)} == {
        f"{BASE_URL}bilge.md#the-sump"
    }


@pytest.mark.parametrize("query", ["project", "roll back a deployment", "token scopes", "restore a backup"])
def test_the_best_match_is_the_same_at_any_budget(sample, query):
    assert len({sample.search(query, each).excerpts[0].url for each in (300, 600, 1200, 4800)}) == 1


@pytest.mark.parametrize("word", ["from", "without"])
def test_a_preposition_tells_two_operations_apart(index_of, word):
    paths = {f"/{each}": {"post": {"summary": f"Start trip {each} booking"}} for each in ("without", "from")}
    docs = DocSearch.open(index_of({"api.json": json.dumps({"openapi": "3.1.0", "paths": paths})}))
    assert docs.search(f"launch a trip {word} a booking").excerpts[0].title == f"POST /{word}"


def test_a_preposition_in_a_heading_does_not_outweigh_the_subject(index_of):
    files = {f"{n}.md": f"# Boat {n}\n\nA yawl needs paint." for n in range(40)}
    files["a.md"] = "# Fishing from a yawl\n\nBring bait."
    files["b.md"] = "# Care\n\nTake the winch off to oil it."
    assert DocSearch.open(index_of(files)).search("remove the winch from yawl").excerpts[0].title == "Care"


class TestProducts:
    @pytest.fixture(scope="class")
    @staticmethod
    def docs(index_of):
        files = {
            "docbudget.toml": config(
                'path = "a.md"\nname = "ketch"', 'path = "b.md"\nname = "yawl"\nversion = "3"'
            ),
            "a.md": "# Panel\n\nThe idle timeout dims the display.",
            "b.md": "# Idle timeout\n\nThe idle timeout stops the motor. Unlike a ketch, it has a pedal.",
        }
        return DocSearch.open(index_of(files))

    @pytest.mark.parametrize(
        "query", ["ketch idle timeout", "idle timeout in Ketch?", "ketch's idle timeout"]
    )
    def test_one_that_is_named_is_shown_alone(self, docs, query):
        result = docs.search(query)
        assert ([each.title for each in result.excerpts], result.notice) == (["ketch › Panel"], "")

    def test_others_stand_in_for_it_with_a_notice(self, docs):
        result = docs.search("ketch motor pedal")
        assert result.excerpts[0].title.startswith("yawl") and result.notice.startswith("Nothing in ketch")

    @pytest.mark.parametrize(("query", "source"), [("yawl", None), ("Yawl motor", "yawl")])
    def test_its_own_name_is_never_missing(self, docs, query, source):
        result = docs.search(query, source=source)
        assert result.excerpts[0].title.startswith("yawl") and result.notice == ""

    def test_a_word_of_another_product_is_missing(self, docs):
        assert docs.search("display pedal", source="ketch").notice == "Not found: pedal."

    def test_a_version_that_it_does_not_state_gets_a_notice(self, docs):
        assert docs.search("display", version="3").notice.startswith("The docs of ketch state no version")
        assert docs.search("motor", version="v3").notice == ""


class TestWords:
    @pytest.fixture(scope="class")
    @staticmethod
    def docs(index_of):
        files = {
            "faults.md": "# Faults\n\n## DryWinch\n\nOil it.\n\n## Leak\n\nBail.",
            "client.md": "# Client\n\nKeep one.\n\n```js\nconst boat = client.hire_boat();\n```",
            "errors.json": '[{"code": "K101", "message": "Variable is locked"}]',
            "go/start.md": "# Quick start\n\nPrint or echo a variable.",
            "node/start.md": "# Quick start\n\nAdd the package.",
        }
        return DocSearch.open(index_of(files))

    @pytest.mark.parametrize(
        ("query", "link"),
        [
            ("boats.exc.DryWinch", "#drywinch"),
            ("boats.errors.Leak", "#leak"),
            ("hire_boat", "client.md"),
            ("node", "node/start.md"),
        ],
    )
    def test_what_the_docs_hold_is_not_said_to_be_missing(self, docs, query, link):
        result = docs.search(query)
        assert result.excerpts[0].url.endswith(link) and result.notice == ""

    def test_an_absent_last_name_is(self, docs):
        assert docs.search("client.sink_boat").notice.startswith("Not found: client.sink_boat.")

    def test_an_everyday_word_is_not_corrected(self, docs):
        assert docs.search("client cost").notice == "Not found: cost."
        assert docs.search("clinet").notice.startswith("Corrected")

    def test_echo_reports_no_failure(self, docs):
        assert docs.search("echo a variable").excerpts[0].kind == "resource"

    def test_pages_with_one_title_say_which_is_which(self, docs):
        assert [each.title for each in docs.search("quick start").excerpts] == [
            "go › Quick start",
            "node › Quick start",
        ]


class TestSamples:
    @staticmethod
    def script(lines):
        return "".join(f"turn_{n}(left={n}, right={n + 1})\n" for n in range(lines))

    @pytest.mark.parametrize("lead_in", ["Run this to haul the anchor:", "A script can haul the anchor."])
    def test_one_that_could_fit_is_whole_or_absent(self, index_of, lead_in):
        others = "".join(f"\n\n## Way {n}\n\nHaul the anchor in way {n}, with some care." for n in range(8))
        docs = DocSearch.open(
            index_of({"a.md": f"# Haul the anchor\n\n{lead_in}\n\n```py\n{self.script(20)}```{others}"})
        )
        shown = {
            len(re.findall("turn_", docs.search("haul the anchor", each).text))
            for each in range(310, 700, 13)
        }
        assert 20 in shown and shown <= {0, 20}

    @pytest.mark.parametrize("budget", [100, 200, 400])
    def test_a_longer_one_is_cut_around_the_match_inside_its_fence(self, index_of, budget):
        code = f"{self.script(60)}rudder.trim(5)\n{self.script(60).upper()}"
        docs = DocSearch.open(index_of({"a.md": f"# Steering\n\nA whole rudder script:\n\n```py\n{code}```"}))
        text = docs.search("rudder trim", budget).excerpts[0].text
        assert "rudder.trim(5)" in text and text.count("```") == 2
        assert "…" in text.partition("```py")[2].partition("rudder.trim")[0] and text.endswith("…\n```")

    @pytest.mark.parametrize(
        ("label", "are_alternatives"),
        [("**{}**", True), ("**{}:**", True), ("{} SDK:", True), ("**{} side of the call**", False)],
    )
    def test_those_under_labels_that_name_languages_are_alternatives(self, index_of, label, are_alternatives):
        samples = (
            f"{label.format(name)}\n\n```{tag}\nmoor_{tag}()\n```"
            for name, tag in (("Go", "go"), ("Python", "py"))
        )
        docs = DocSearch.open(index_of({"a.md": "# Mooring\n\nMoor it.\n\n" + "\n\n".join(samples)}))
        assert docs.search("mooring").text.count("moor_") == (1 if are_alternatives else 2)
        assert "moor_py" in docs.search("mooring", code_language="python").text
