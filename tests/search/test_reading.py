"""An answer is packed for a reader who will act on it."""

import pytest

from search import DocSearch
from search.errors import RequestError

BUDGETS = (100, 130, 170, 220, 300, 600, 1200)


def filler(topic, paragraphs=12):
    return "\n\n".join(
        f"Remark {n} on the {topic} is long enough to cost a few tokens, and says nothing that was asked."
        for n in range(paragraphs)
    )


@pytest.fixture(scope="module")
def answers(index_of):
    """The text at each budget, for a page with this in its middle."""

    def answers(middle, query):
        page = f"# Boats\n\n{filler('hull')}\n\n{middle}\n\n{filler('mast')}"
        docs = DocSearch.open(index_of({"boats.md": page}))
        return [docs.search(query, budget).text for budget in BUDGETS]

    return answers


@pytest.mark.parametrize(
    "opening", ["In that case,", "Otherwise,", "It says to", "Dans ce cas,", "Altrimenti"]
)
def test_a_sentence_comes_with_the_one_that_it_leans_on(answers, opening):
    condition = "Some boats are hired from the harbour by the week, under a contract that the skipper signs."
    for text in answers(f"{condition}\n\n{opening} scuttle the dinghy.", "scuttle dinghy"):
        assert "scuttle the dinghy" in text and condition in text


def test_a_sentence_that_leans_on_a_long_one_is_never_shown_alone(answers):
    clauses = ", ".join(f"clause {n} of the contract is waived" for n in range(12))
    for text in answers(
        f"Some boats are hired, {clauses}. In that case scuttle the dinghy.", "scuttle dinghy"
    ):
        assert "Some boats are hired" in text


def test_a_later_sentence_of_an_item_comes_with_its_first(answers):
    item = "- `retries`: How often a failed call is made again. If negative, it never stops."
    assert all(item in text for text in answers(item, "negative never stops"))


@pytest.mark.parametrize("label", ["Dinghy prices:", "**Dinghy prices**"])
def test_a_label_comes_with_what_it_labels(answers, label):
    for text in answers(f"{label}\n\nTen crowns a day, or fifty for a week.", "dinghy prices"):
        assert f"{label}\nTen crowns" in text


@pytest.mark.parametrize("length", [1, 12])
def test_a_warning_beside_the_text_is_shown_or_marked(answers, length):
    loss = " ".join(f"Locker {n} floods, and all that is in it is lost for good." for n in range(length))
    texts = answers(
        f"Pull the seacock to drain the bilge.\n\n!!! warning\n\n    {loss}", "drain bilge seacock"
    )
    assert all("Locker 0 floods" in text or "(warning left out)" in text for text in texts)
    assert loss in texts[-1]
    assert not any(text.endswith("Warning:") or "Warning:\n…" in text for text in texts)


@pytest.mark.parametrize(
    ("first", "second", "is_in_order"),
    [("", "", False), ("Step 1: ", "Step 2: ", True), ("1. ", "2. ", True)],
)
def test_the_best_is_first_but_numbered_steps_keep_their_order(index_of, first, second, is_in_order):
    page = f"# Boats\n\n## {first}Before\n\nCheck the winch and oil.\n\n"
    page += f"## {second}Oil the winch\n\nOil the winch well."
    result = DocSearch.open(index_of({"a.md": page})).search("oil the winch")
    assert (result.text.index("Before") < result.text.index("winch well")) == is_in_order
    assert [each.text for each in result.excerpts] == ["Oil the winch well.", "Check the winch and oil."]


def test_a_title_keeps_what_scopes_it(index_of):
    name = "A long handbook of all the boats that we have built, hired out or sold since the yard opened"
    page = f"# {name}\n\n## Hosted plan\n\n### Parameters\n\nThe winch. {filler('keel')}"
    docs = DocSearch.open(index_of({"a.md": page}))
    titles = {docs.search("winch", budget).excerpts[0].title for budget in (100, 1200)}
    assert titles == {"Hosted plan › Parameters", f"{name} › Hosted plan › Parameters"}


class TestSamples:
    @pytest.fixture(scope="class")
    @staticmethod
    def docs(index_of):
        samples = {"cURL": "bash", "JS": "js", "Python": "python", "Rust": "rust"}
        fences = "\n\n".join(f"```{tag} {name}\nmoor_in_{tag}()\n```" for name, tag in samples.items())
        files = {
            "moor.mdx": f"# Moor a boat\n\nSend this:\n\n<CodeGroup>\n\n{fences}\n\n</CodeGroup>",
            "sdk.md": "# The Python client\n\nPython needs version 3. Install the Python client first.",
            "go.md": "# Moor at night\n\nLight a lamp on the boat.\n\n```go\nlamp()\n```",
        }
        return DocSearch.open(index_of(files))

    @pytest.mark.parametrize(
        ("query", "language", "shown"),
        [
            ("moor a boat", None, "bash"),
            ("moor a boat in JavaScript", None, "js"),
            ("python moor a boat", None, "python"),
            ("moor a boat", "Node", "js"),
            ("moor a boat in Python", "rust", "rust"),
        ],
    )
    def test_one_of_a_group_is_shown(self, docs, query, language, shown):
        result = docs.search(query, code_language=language)
        assert result.excerpts[0].title == "Moor a boat"
        assert result.text.count("moor_in_") == 1 and f"moor_in_{shown}()" in result.text
        assert ("lamp()" in result.text) == (shown == "bash")

    def test_the_other_languages_are_named(self, docs):
        text = docs.search("moor a boat in Python").excerpts[0].text
        assert text == "Send this:\n```python\nmoor_in_python()\n```\n… (also in curl, javascript, rust)"

    def test_a_language_is_the_topic_where_it_picks_no_sample(self, docs):
        assert docs.search("Python version").excerpts[0].title == "The Python client"

    def test_an_unknown_language_is_refused(self, docs):
        with pytest.raises(RequestError, match="Unknown codeLanguage"):
            docs.search("moor", code_language="klingon")


class TestManyMatches:
    @pytest.fixture(scope="class")
    @staticmethod
    def docs(index_of):
        files = {f"p{n}.md": f"# Winch {n}\n\nWinch {n} takes oil of grade {n}." for n in range(20)}
        return DocSearch.open(index_of(files))

    def test_a_few_are_shown_and_the_next_are_named(self, docs):
        result = docs.search("winch oil")
        assert (len(result.excerpts), len(result.more)) == (6, 5)
        assert {each.url for each in result.more}.isdisjoint(each.url for each in result.excerpts)
        assert all(f"- {each.title} {each.url}" in result.text for each in result.more)

    @pytest.mark.parametrize("budget", [600, 1200])
    def test_a_cursor_gives_the_rest_without_repeats(self, docs, budget):
        urls, cursor = [], None
        while cursor != "":
            result = docs.search("winch oil", budget, cursor=cursor)
            assert result.tokens <= budget and result.cursor in result.text
            urls, cursor = urls + [each.url for each in result.excerpts], result.cursor
        assert len(urls) == len(set(urls)) == 20

    def test_a_cursor_belongs_to_its_query(self, docs):
        with pytest.raises(RequestError, match="not given for these arguments"):
            docs.search("winch grade", cursor=docs.search("winch oil").cursor)


class TestWhatTheDocsLack:
    def test_it_is_said_first_and_briefly(self, sample):
        result = sample.search("wildcard certificates from Terraform", 4800)
        assert result.text.startswith("Not found: Terraform.") and result.tokens <= 480

    def test_it_is_named_beside_a_list_of_calls_whose_argument_it_may_be(self, sample):
        assert sample.search("deploy a project with Terraform").text.startswith("Not found: Terraform.")

    def test_a_name_is_not_corrected_to_a_word(self, sample):
        assert sample.search("a project of Backus").notice.startswith("Not found: Backus.")
        assert sample.search("a project of bakcups").notice.startswith("Corrected: bakcups → backups")

    def test_an_idle_word_of_a_long_question_is_not_named(self, sample):
        query = "frankly, how do I roll a project back to an earlier deployment and restore its backup"
        assert "Not found" not in sample.search(query).notice


@pytest.mark.parametrize(
    ("query", "page"),
    [
        ("with", "with.md"),
        ("the with statement", "with.md"),
        ("??", "nullish.md"),
        ("what does ?? do", "nullish.md"),
        ("สำรองข้อมูล", "th/backup.md"),
        ("cannot borrow `winch` as mutable, as it is not declared as mutable", "borrow.md"),
    ],
)
def test_what_words_alone_would_miss(index_of, query, page):
    files = {
        "files.md": "# Work with files\n\nA statement with a file. What does it do??",
        "with.md": "# The with statement\n\nIt closes what it opened.",
        "nullish.md": "# The ?? operator\n\nIt gives a default.",
        "th/backup.md": "# คู่มือ\n\nระบบจะสำรองข้อมูลทุกคืน",
        "th/keys.md": "# กุญแจ\n\nสร้างกุญแจใหม่ได้ทุกเมื่อ",
        "winch.md": "# Winch\n\nA winch is declared in the winch list.",
        "borrow.md": "# Variables\n\nTo borrow a value as mutable, it must be declared so.",
    }
    assert DocSearch.open(index_of(files)).search(query).excerpts[0].url.endswith(page)
