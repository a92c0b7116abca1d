"""A large or odd page gives its text, or a warning that names it and a limit. The build goes on."""

import pytest

UNCLOSED = "".join(f'<p><font color="#{n:06}">text' for n in range(2000))


@pytest.mark.parametrize(
    ("name", "unit", "times", "message"),
    [
        ("b.md", "## S\n\nText.\n\n", 280_000, "more lines than the limit of 500,000"),
        ("b.txt", "S\n\nText.\n\n", 280_000, "more lines than the limit of 500,000"),
        ("b.md", "word ", 3_300_000, "more characters than the limit of 16,000,000"),
        ("b.md", "# S\n", 50_001, "more sections than the limit of 50,000"),
        ("b.txt", "Go on. ", 500_001, "more sentences, items and rows than the limit of 500,000"),
        ("llms-full.txt", "# S\nSource: /a\n", 50_001, "more pages than the limit of 50,000"),
    ],
    ids=["lines", "plain lines", "characters", "sections", "sentences", "pages"],
)
def test_a_page_past_a_limit_is_refused(built, name, unit, times, message):
    result = built({"a.md": "Text.", name: unit * times})
    assert result.warnings == [f"{name}: {message}. Divide it into several files."]
    assert result.lines() == ["Text."]


def test_unclosed_formatting_in_a_markdown_table_loses_no_text(built):
    result = built({"a.md": f"<table><tr><td>{UNCLOSED}</td></tr></table>"})
    assert " ".join(result.lines()).count("text") == 2000


@pytest.mark.parametrize("front", ["+++\ntitle = 'Boats'\nn = {}\n+++", "---\ntitle: Boats\nn: {}\n---"])
def test_a_huge_number_in_front_matter_is_a_warning(built, front):
    result = built({"a.md": front.format("1" * 5000) + "\nText."})
    assert result.lines("Boats") == ["Text."]
    assert result.warnings[0].startswith("a.md:1: the front matter is not valid")
