import pytest

from search.errors import InputError
from search.evaluation.questions import read_questions
from search.evaluation.recall import Proof, Question


@pytest.mark.parametrize(
    ("evidence", "text", "is_met"),
    [
        (Proof("Can't stop it"), "You CAN’T **stop** it.", True),
        (Proof("stop it"), "nonstop items", False),
        (Proof("one two three four", run=2), "three four", True),
        (Proof("one two three four", run=3), "one two … four", False),
        (Proof("one two", run=25), "one two", True),
        (Proof("see the guide now"), "see [the guide](https://x.example/a) <br>now", True),
        (Proof("回 滚"), "可以回滚部署", True),
        (Proof("list", name="GET /a"), "`GET /a` list", True),
        (Proof("list", name="GET /a"), "GET /a/b list", False),
        (Proof(name=" get "), "call get.", True),
        (Proof(name="get"), "get-all forget", False),
    ],
)
def test_evidence(evidence, text, is_met):
    assert Question("1", "q", [[evidence]]).recall(text) == is_met


@pytest.mark.parametrize(
    ("expected", "is_met"),
    [("https://x.example/a/b/", True), ("a/b/#c", True), ("/a/b", True), ("a/b/#d", False), ("/a", False)],
)
def test_an_expected_link(expected, is_met):
    assert Question("1", "q", [[Proof(url=expected)]]).recall("", ["https://x.example/a/b/#c"]) == is_met


def test_a_question_scores_the_share_of_its_needs():
    needs = [[Proof("absent"), Proof("here")], [Proof("missing")]]
    assert Question("1", "q", needs).recall("here") == 0.5


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_questions_as_windows_saves_them(tmp_path, encoding):
    path = tmp_path / "questions.jsonl"
    path.write_bytes('{"query": "clé", "expected": "keys#create"}\r\n\r\n'.encode(encoding))
    assert read_questions(path) == [Question("1", "clé", [[Proof(url="keys#create")]])]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "not valid JSON"),
        ("[]", "not a JSON object"),
        ('{"query": "a"}', "nothing is expected"),
        ('{"url": "a"}', "The query is empty"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, cause):
    path = tmp_path / "questions.jsonl"
    path.write_text(f'{{"query": "a", "name": "b"}}\n{line}\n')
    with pytest.raises(InputError, match=f"questions.jsonl:2: {cause}"):
        read_questions(path)
