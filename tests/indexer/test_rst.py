"""reStructuredText, with Sphinx's directives and roles."""

import random
import re
from itertools import count
from textwrap import dedent, indent

import pytest

from search import DocSearch
from search.index.model import Form, Grouping, reference_to
from tests.support import build_index, write_files

SITE = {"conf.py": 'project = "Sea"\nrelease = "2.1"'}


def page(text, title="Boats"):
    return f"{title}\n{'=' * len(title)}\n\n{dedent(text)}\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Use ``a*b``, *c*, `d <https://x.example>`_ and from_.", ["Use `a*b`, *c*, d and from_."]),
        (":token:`~sea-grammar:oar`, :token:`~keel`", ["`oar`, `keel`"]),
        (":func:`~sea.row`, :class:`hull <sea.Hull>`, :meth:`!Oar.dip`", ["`row()`, `hull`, `Oar.dip()`"]),
        (":pep:`8`, :menuselection:`&File --> Open`, :odd:`words <to>`", ["PEP 8, File ‣ Open, words"]),
        ("|boat| |release|\n\n.. |boat| replace:: a *skiff*", ["a *skiff* 2.1"]),
        (r"Give *\*args* to :attr:`a`\ ``[0]``.", ["Give *args to `a` `[0]`."]),
        (".. include:: <isonum.txt>\n\nBow |rarr| stern", ["Bow → stern"]),
        ("Run::\n\n   row  --fast", ["Run:", "```", "row  --fast\n"]),
        (".. code-block:: go\n   :caption: a.go\n   :linenos:\n\n   x := 1", ["a.go:", "```go", "x := 1\n"]),
        (">>> row()  # doctest: +SKIP\n1", ["```pycon", ">>> row()\n1\n"]),
        (".. warning:: Rocks\n   ahead.", ["Warning: Rocks ahead."]),
        (".. note::\n    Rocks\n    ahead.\n\n   Turn.", ["Note: Rocks ahead.", "Turn."]),
        (".. admonition:: Tides\n\n   Twice a day.", ["Tides: Twice a day."]),
        (".. versionadded:: 2.0\n   The keel.", ["Added in version 2.0: The keel."]),
        (".. deprecated:: 2.0\n   Use sails.", ["Deprecated since version 2.0: Use sails."]),
        (".. deprecated:: 2.0", ["Deprecated since version 2.0."]),
        (".. glossary::\n\n   bow\n   prow\n      The front.", ["bow, prow: The front."]),
        (".. odd:: Own title\n   :size: 3\n\n   Its words.", ["Own title: Its words."]),
        (".. only:: latex\n\n   Print.\n\n.. only:: html\n\n   Web.\n\n.. a comment", ["Web."]),
        (".. raw:: html\n\n   <p>Raw <b>text</b></p>", ["Raw text"]),
        ("3. Untie\n4. Push\n\n   * hard", ["3. Untie", "4. Push", "  - hard"]),
        ("Text.\n\n:param n: Oars.\n:type n: int", ["Text.", "Parameters:", "- `n` (int): Oars."]),
        ("Row [#]_.\n\n.. [#] Slowly.", ["Row [1].", "[1] Slowly."]),
    ],
)
def test_markup_leaves_its_words_and_none_of_its_syntax(built, text, expected):
    result = built({**SITE, "a.rst": page(text)})
    assert (result.lines(), result.warnings) == (expected, [])


@pytest.mark.parametrize(
    "table",
    [
        "==== ====\nBoat Part\n==== ====\nPunt Oar\nPunt Seat\n==== ====",
        "+------+------+\n| Boat | Part |\n+======+======+\n| Punt | Oar  |\n|      +------+\n"
        "|      | Seat |\n+------+------+",
        ".. list-table::\n   :header-rows: 1\n\n   * - Boat\n     - Part\n   * - Punt\n     - Oar\n"
        "   * - Punt\n     - Seat",
        '.. csv-table::\n   :header: "Boat", "Part"\n\n   Punt, "Oar"\n   Punt, Seat',
        ".. csv-table::\n   :file: parts.dat\n   :delim: ;\n   :header-rows: 1",
    ],
)
def test_every_kind_of_table(built, table):
    result = built({**SITE, "a.rst": page(table), "parts.dat": "Boat;Part\nPunt;Oar\nPunt;Seat\n"})
    assert result.lines() == ["| Boat | Part |\n|-|-|", "| Punt | Oar |", "| Punt | Seat |"]


def test_tabs_are_alternatives(built):
    tabs = (
        ".. tabs::\n\n   .. code-tab:: py\n\n      row()\n\n   .. tab:: Node\n\n      ::\n\n         row();"
    )
    (entry,) = built({**SITE, "a.rst": page(tabs)}).entries
    groups = [group for piece in entry.pieces for group in piece.opens]
    assert [each.language for each in groups if each.grouping == Grouping.CHOICE] == ["python", "javascript"]


def test_sections_and_references_have_the_links_that_sphinx_gives(built):
    first = page("See :ref:`knots`, :doc:`guide/b` and :term:`Bow`.\n\n.. toctree::\n\n   guide/b")
    second = page(
        "Text.\n\n.. _knots:\n\nTie L'été\n---------\n\nOne.\n\nTie L'été\n---------\n\nTwo.", "Ropes"
    )
    result = built({"a.rst": first, "guide/b.rst": second})
    assert result.links == ["a.html", "guide/b.html", "guide/b.html#tie-l-ete", "guide/b.html#id1"]
    assert result.lines("Boats") == ["See Tie L'été, Ropes and Bow.", "- Ropes"]
    term = reference_to("term-Bow", "term-bow")
    assert result["Boats"].pieces[0].links == ("guide/b.rst#knots", "guide/b.rst", term)
    assert result.entries[2].anchors == ["knots"]


def test_an_api_object_is_an_entry_that_its_name_finds(built):
    text = """
        .. module:: sea.boats

        To row, call sea.boats.row. To row a boat well, row. Boats row at sea.

        .. function:: row(n)
                      row(n, fast)

           Pulls the oars.

        .. class:: Punt

           .. method:: push()

              Uses the pole.

        .. program:: sail
        .. option:: -q, --quiet

           Hush.

        .. c:function:: int *sea_new(void)
        """
    result = built({**SITE, "a.rst": page(text)})
    assert [(each.object_kind, each.name, each.url.partition("#")[2]) for each in result.entries[1:]] == [
        ("function", "sea.boats.row", "sea.boats.row"),
        ("class", "sea.boats.Punt", "sea.boats.Punt"),
        ("method", "sea.boats.Punt.push", "sea.boats.Punt.push"),
        ("option", "sail -q", "cmdoption-sail-q"),
        ("function", "sea_new", "c.sea_new"),
    ]
    assert result.report.objects == 5
    found = DocSearch.open(result.index).search("sea.boats.row", token_budget=100).excerpts[0]
    assert found.title == "sea.boats.row"
    assert found.text.splitlines() == ["sea.boats.row(n)", "sea.boats.row(n, fast)", "Pulls the oars."]


def test_includes_take_the_part_that_they_name(built):
    text = """
        .. include:: parts/shared.rst

        .. include:: b.rst
           :start-after: .. cut

        .. literalinclude:: /row.py
           :pyobject: pull
        """
    files = {
        "a.rst": page(text),
        "parts/shared.rst": "Shared.",
        "b.rst": page("Own.\n\n.. cut\n\nQuoted.", "Oars"),
        "row.py": "def push(): ...\ndef pull():\n    pass\n",
    }
    result = built({**SITE, **files})
    assert result.lines("Boats") == ["Shared.", "Quoted.", "```py", "def pull():\n    pass\n"]
    assert result.links == ["a.html", "b.html"]


def test_no_python_of_the_project_is_run(built, tmp_path):
    code = f"open({str(tmp_path / 'ran')!r}, 'w').close()"
    text = f".. automodule:: sea\n\n.. autoclass:: Punt\n\n   Flat.\n\n.. testcode::\n\n   {code}"
    result = built(
        {"conf.py": f"{code}\nproject = 'Sea'\nversion = {code}", "sea.py": code, "a.rst": page(text)}
    )
    assert not (tmp_path / "ran").exists()
    assert result.lines("sea.Punt") == ["class sea.Punt", "Flat."]
    (warning,) = result.warnings
    assert warning.startswith("a.rst:6: autodoc objects passed over")
    assert "built HTML" in warning


@pytest.mark.parametrize("path", ["../outside.txt", "/../outside.txt", "{folder}/outside.txt", "link.dat"])
def test_no_directive_reads_outside_the_source(tmp_path, built, path):
    path = path.format(folder=tmp_path)
    forms = ("include:: {}", "literalinclude:: {}", "raw:: html\n   :file: {}", "csv-table::\n   :file: {}")
    files = {f"docs/p{at}.rst": page(f"Text.\n\n.. {form.format(path)}") for at, form in enumerate(forms)}
    files["docs/m.md"] = f"# Boats\n\nText.\n\n```{{include}} {path}\n```"
    write_files(tmp_path, {**files, "docs/conf.py": SITE["conf.py"], "outside.txt": "Barnacle."})
    (tmp_path / "docs/link.dat").symlink_to("../outside.txt")
    report = build_index(tmp_path / "index", tmp_path / "docs")
    assert sum("is not inside the source" in each for each in report.warnings) == 5
    assert DocSearch.open(tmp_path / "index").search("barnacle").excerpts == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (".. include:: a.rst", "includes itself"),
        (".. csv-table::\n   :url: https://x.example/a.csv", "is not fetched"),
        ("==== ====\nBoats and Parts\n==== ====", "malformed table"),
        ("".join(" " * depth + "a\n\n" for depth in range(500)), "limit of 30 levels"),
        (
            "|a0|\n\n" + "".join(f".. |a{n}| replace:: |a{n + 1}| |a{n + 1}|\n" for n in range(25)),
            "4,000,000",
        ),
        ("a\n" * 100_001, "more lines than the limit of 100,000"),
    ],
    ids=["loop", "address", "table", "depth", "substitutions", "lines"],
)
def test_what_cannot_be_read_is_a_warning_that_names_the_file(built, text, message):
    (warning,) = built({**SITE, "a.rst": page("Text.\n") + text, "b.rst": page("Text.")}).warnings
    assert warning.startswith("a.rst")
    assert message in warning


def test_a_long_page_keeps_its_outline_and_its_line_numbers(built):
    sections = "".join(f"Part {n}\n--------\n\n" + "word\n" * 95 + "\n\n" for n in range(50))
    result = built({"a.rst": page(f"{sections}.. include:: absent.rst")})
    assert [each.title for each in result.entries[1:]] == [f"Boats › Part {n}" for n in range(50)]
    assert result.warnings[0].startswith("a.rst:5004: ")


CODE_LINES = (".. note::", "::", "=====", "* a", "|a|", ":ref:`a`", "   a  b", "", "\\*", ".. _a:", ">>> a")
PHRASES = ("{}", "*{}*", "``{}``", ":func:`{}`", ":ref:`{} <hidden>`", ":odd:`{}`", "`{} <https://hidden>`__")
# What opens a container, and the indentation of its content.
CONTAINERS = (
    *((f".. {name}:: {{}}", 3) for name in ("note", "admonition", "odd", "function", "tab", "dropdown")),
    (".. deprecated:: 1\n   {}", 3),
    (".. container:: hidden\n\n   {}", 3),
    (".. tabs::\n\n   .. tab:: {}", 6),
    (".. glossary::\n\n   {}\n      {}", 6),
    ("* {}", 2),
    ("#. {}", 3),
    ("{}\n   {}", 3),
    ("{}\n\n:{}: {}", 3),
)
LEAVES = (
    "{}\n\n.. hidden",
    ".. index:: hidden\n\n{}",
    ".. rubric:: {}",
    "| {}\n| {}",
    ".. csv-table::\n\n   {}, {}",
)
LABELS = {"note", "deprecated", "since", "version"}


class RandomText:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = count()
        self.words, self.samples = [], []
        self.text = page(self.blocks(3), self.filled("{}"))

    def filled(self, template):
        words = [f"w{next(self.numbers)}x" for _ in range(template.count("{}"))]
        self.words += words
        return template.format(*words)

    def blocks(self, depth):
        kinds = [self.paragraph, self.sample, self.leaf, *[self.container] * (3 if depth else 0)]
        return "\n\n".join(kind(depth) for kind in self.random.choices(kinds, k=self.random.randint(1, 3)))

    def paragraph(self, _depth):
        return self.filled(" ".join(self.random.choices(PHRASES, k=3)))

    def leaf(self, _depth):
        return self.filled(self.random.choice(LEAVES))

    def sample(self, _depth):
        self.samples.append("\n".join(["first", *self.random.choices(CODE_LINES, k=3), "last\n"]))
        return (
            self.filled(self.random.choice(["{}::", ".. code-block::"]))
            + "\n\n"
            + indent(self.samples[-1], "   ")
        )

    def container(self, depth):
        opening, column = self.random.choice(CONTAINERS)
        return self.filled(opening) + "\n\n" + indent(self.blocks(depth - 1), " " * column)


def test_no_word_and_no_byte_of_code_is_lost_or_invented(built):
    texts = {f"p{seed}": RandomText(seed) for seed in range(100)}
    result = built({f"{name}.rst": each.text for name, each in texts.items()})
    assert result.warnings == []
    for name, written in texts.items():
        entries = [each for each in result.entries if each.file == f"{name}.rst"]
        pieces = [piece for each in entries for piece in each.pieces]
        # An API object's text comes after that of its section.
        samples = re.findall(
            r"(?s)first\n.*?last\n|.+", "".join(each.text for each in pieces if each.form == Form.CODE)
        )
        assert sorted(samples) == sorted(written.samples), written.text
        prose = " ".join(
            [each.name for each in entries] + [each.text for each in pieces if each.form != Form.CODE]
        )
        assert set(re.findall(r"[a-z]\w*", prose.lower())) - LABELS == set(written.words), written.text
        assert not re.search(r"::|\.\. |<|`_", prose), written.text
