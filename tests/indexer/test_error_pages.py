import pytest


@pytest.mark.parametrize(
    ("path", "page", "code"),
    [
        ("errors/B0017.md", "The hull leaks.", "B0017"),
        ("error-codes/ERR_NO_OARS/index.md", "The hull leaks.", "ERR_NO_OARS"),
        ("errors/hull_breach.md", "# hull_breach\n\nThe hull leaks.", "hull_breach"),
        ("messages/b0017.md", "# Compiler Error B0017\n\n## Cause\n\nThe hull leaks.", "B0017"),
        ("exceptions/LeakError.html", "<h1>LeakError</h1><p>The hull leaks.</p>", "LeakError"),
        ("errors/rate_limits.md", "# Rate limits\n\nThe hull leaks.", None),
        ("errors/2024.md", "The hull leaks.", None),
        ("proposals/B0017.md", "# B0017: Better errors\n\nThe hull leaks.", None),
    ],
)
def test_a_file_named_after_a_code_is_that_error(built, path, page, code):
    result = built({path: page})
    assert result.names("error") == ([code] if code else [])
    assert "The hull leaks." in result.lines(code)[0]


@pytest.mark.parametrize(
    "page",
    [
        "## Close codes\n\n| Code | Meaning |\n|-|-|\n| 4100 | Adrift. |\n| 4101 | Aground. |",
        "## Ending\n\n| Close code | Meaning |\n|-|-|\n| 4100 | Adrift. |\n| 4101 | Aground. |",
        "## Disconnect codes\n\n### 4100\n\nAdrift.\n\n### 4101\n\n#### Cause\n\nAground.",
    ],
)
def test_close_codes_are_errors(built, page):
    result = built({"radio.md": f"# Radio\n\nIt streams.\n\n{page}"})
    assert result.names("error") == ["4100", "4101"]
    assert sum("Aground." in line for line in result.lines()) == 1
