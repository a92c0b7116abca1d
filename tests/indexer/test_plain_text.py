import pytest


@pytest.mark.parametrize("title", ["Knots\n\n", "Knots  \n \n", "Knots\n-----\n", "=====\nKnots\n=====\n\n"])
def test_a_title_opens_a_section(built, title):
    result = built({"a.txt": f"Boats\n\nThey float.\n\n{title}Tie two.\n"})
    assert [(each.title, each.pieces[0].text) for each in result.entries] == [
        ("Boats", "They float."),
        ("Boats › Knots", "Tie two."),
    ]


def test_lists_nest_and_keep_their_numbers(built):
    result = built({"a.txt": "Do this:\n3) Untie\n   the rope\n\t* Bow\n\t* Stern\n\n4) Push Off\n\nDone."})
    assert result.lines() == ["Do this:", "3. Untie the rope", "  - Bow", "  - Stern", "4. Push Off", "Done."]


def test_an_indented_block_after_a_colon_is_code(built):
    result = built(
        {"a.txt": "Run:\n\n    if wind:\n        sail()\n\n    row()\n\nAs they say.\n\n    Fair\n    winds."}
    )
    assert result.lines() == ["Run:", "```", "if wind:\n    sail()\n\nrow()\n", "As they say.", "Fair winds."]


def test_no_short_line_is_lost_as_a_title_without_text(built):
    result = built({"a.txt": "Boats\n\nThey float. Ask Ann\n\nRopes\n\nKnots\n\nTie \x1b[32mtwo\x1b[0m."})
    assert result.lines() == ["They float. Ask Ann", "Tie two."]
    assert result.entries[-1].title == "Boats › Ropes › Knots"
