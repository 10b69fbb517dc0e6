"""What formgrader's renderer and our own pages make of a student's prose."""

import base64
import json
import re

import nbformat
import pytest
from bs4 import BeautifulSoup
from hypothesis import example, given, settings
from hypothesis import strategies as st
from nbconvert import HTMLExporter
from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbconvert.filters.strings import strip_files_prefix

from autograder import inert
from autograder.reports import markup
from tests.reports.reading import feedback_for, words
from tests.support.courses import ScratchCourse, cell, plain_cells

PROSE = [
    "Only if x<y and y>z.",
    "Only if a<b and b>c, or a<b>c.",
    "Return a List<int>, not <script>this()</script> or <!-- that -->.",
    "[1]: Knuth",
    "Call f[0](x) on the attachment: it is ![gone](attachment:gone.png).",
]
CODE = [
    "Skip one: `xs[1:]:` or ``a<b`c``, if x<y.",
    "```python\nfor x in xs[1:]:\n    f[0](x<y, '\\data', '![a](attachment:a.png)')\n```",
    "- In a list, x<y:\n\n  ~~~\n  List<int> a;\n  ~~~",
    "Indented:\n\n    <script>f[0](x)</script>",
]
LINKS = {
    "plain.png": "![a](attachment:plain.png)",
    "Screen shot 1.png": '![b](attachment:Screen%20shot%201.png "A title")',
    "Screen shot 2.png": "![c](<attachment:Screen shot 2.png>)",
    "größe.png": "![größe.png](attachment:größe.png)",
    "plot (1)[2].png": "![plot (1)[2].png](attachment:plot (1)[2].png)",
    "100%.png": "![d](attachment:100%25.png)",
    "a%20b.png": "![d](attachment:a%2520b.png)",
    "a&b.png": "<br>\n<img width=300 src='attachment:a&amp;b.png'/>",
    "later.png": "![e][1]\n\n[1]: attachment:later.png",
}
FRAGMENTS = [
    *("`", "``", "```", "~~~", "\n", "\n\n", "    ", " ", "> ", "- ", "# ", "|", "\n-|-\n", "\\", "*"),
    *("$", "$$", "\\begin{a}", "\\end{a}", "\\href", "&#92;", "href", "<", ">", "<b>", "</b>", "<br>"),
    *("<script>", "<img src=x onerror=y>", "<img src='attachment:a'>", "<javascript:x>", "<!--", '"'),
    *("!", "[", "]", "(", ")", ":", "![", "](", "[a]", "![a]", "[a]: ", "(javascript:x)", "attachment:a"),
    *("(https://localhost/a.png)", "https://localhost/", "(//localhost/a.png)", "(files//a.png)"),
    *("(attachment:a)", "(attachment:b)", "(a.png)"),
]  # fmt: skip


def soup(html):
    return BeautifulSoup(html, "html.parser")


def in_formgrader(source, attachments=None):
    renderer = IPythonRenderer(escape=False, attachments=attachments)
    return soup(strip_files_prefix(MarkdownWithMath(renderer).render(source)))


def unspaced(text):
    return "".join(text.split())


def picture(name):
    return base64.b64encode(f"picture {name}".encode()).decode()


def assert_inert(page):
    for tag in page():
        assert tag.name not in ("script", "style", "iframe")
        assert not any(name.startswith("on") for name in tag.attrs)
        assert re.match(r"data:image/|a\.png$", tag.get("src", "a.png"))
        assert re.match(r"https?://|mailto:|#|attachment:", tag.get("href", "#"))


@pytest.mark.parametrize("text", PROSE)
def test_prose_is_shown_whole_and_saved_with_only_whitespace_added(text):
    saved = inert.markdown(text)
    assert unspaced(saved) == unspaced(text) == unspaced(in_formgrader(saved).text)
    assert words(soup(markup.markdown(saved))) == words(soup(markup.markdown(text))) == text


@pytest.mark.parametrize("text", CODE)
def test_code_is_shown_as_typed(text):
    def code(page):
        return [block.text.strip() for block in page(["pre", "code"])]

    saved = inert.markdown(text)
    assert code(in_formgrader(saved)) == code(in_formgrader(text)) != []
    assert code(soup(markup.markdown(saved))) == code(soup(markup.handout(text)))


def test_text_in_a_formula_is_shown():
    assert "x<yandy>z" in unspaced(soup(markup.markdown(r"$\text{x<y and y>z}$")).text)
    assert soup(markup.markdown(r"$a<b \le \alpha$")).math.text == "a<b≤α"


@pytest.mark.parametrize(
    ("text", "formulas", "rest"),
    [
        ("|a|b|\n|-|-|\n|$P(A|B)$|0.2|", ["P(A|B)"], "ab0.2"),
        ("So:\n$$\na\n- c\n\n$$\nand $a\n+ b$", ["a−c", "a+b"], "So:and"),
        ("$$a\n=b$$ so\n\nwe get\n\n$$c$$", ["a=b", "c"], "soweget"),
        (r"By \begin{equation*}\label{e}x=1\end{equation*}.", ["x=1"], "By."),
        (r"\begin{eqnarray}a&=&b\nonumber\end{eqnarray} \\(c\\)", ["a=b", "c"], ""),
        ("> $$a\n> +b$$", ["a+b"], ""),
        (r"From $5 to $10, or \$2, in `$HOME` $x$ @@0@@", ["x"], "From$5to$10,or$2,in$HOME@@0@@"),
        ("```\n$a\n```\nb$\n\n    $c<d$", [], "$ab$$c<d$"),
    ],
)
def test_formulas_are_found_before_the_markdown_is_read(text, formulas, rest):
    page = soup(markup.markdown(inert.markdown(text)))
    assert [unspaced(math.extract().text) for math in page("math")] == formulas
    assert unspaced(page.text) == rest


@settings(max_examples=500, deadline=None, derandomize=True)
@given(st.lists(st.sampled_from(FRAGMENTS), max_size=14).map("".join))
@example("$`$<script>`")  # Code to CommonMark, but a formula and a tag to formgrader.
@example("<b>\n`<script>`</b>")
@example("![a](https://localhost/a.png) ![a](//localhost/a.png)")
@example("![a]\n\n[a]: https://localhost/a.png")
@example("&#92;href")
def test_no_markup_runs_or_fetches_anything(text):
    attached = {"a": {"image/png": picture("a")}}
    saved = inert.markdown(text, attached)
    assert_inert(soup(markup.markdown(saved)))
    assert_inert(page := in_formgrader(saved, attached))
    outside_code = (s for s in page.strings if not s.find_parent(["pre", "code"]))
    assert not any("\\href" in text for text in outside_code)


def test_an_output_fetches_nothing_and_keeps_an_embedded_picture():
    embedded = f"data:image/png;base64,{picture('a')}"
    html = f'<img src="https://localhost/a.png"><img src="{embedded}">'
    [output] = inert.outputs([inert.display({"text/html": html})])
    assert [img.get("src") for img in soup(output["data"]["text/html"])("img")] == [None, embedded]


def test_pictures_of_any_name_and_whole_comments_reach_their_readers(tmp_path):
    given = cell("markdown", "<center>Given</center>\n\n![given](attachment:a%20hint.png)")
    given["attachments"] = {"a hint.png": {"image/png": picture("a hint.png")}}
    course = ScratchCourse.create(tmp_path, [*plain_cells(), given])
    notebook = course.answered(essay="\n\n".join(LINKS.values()))
    [essay] = (each for each in notebook["cells"] if each["id"] == "essay")
    essay["attachments"] = {name: {"image/png": picture(name)} for name in LINKS}
    course.hand_in("sample", notebook)
    course.autograder("grade")
    course.mark_by_hand("sample", "essay", 8, PROSE[2])
    course.autograder("feedback")

    saved = nbformat.reads(json.dumps(course.autograded("sample")), as_version=4)
    for_marker = soup(HTMLExporter(template_name="classic").from_notebook_node(saved)[0])
    for_student = feedback_for(course, "sample")
    for page in (for_marker, for_student):
        shown = [img["src"].partition(",")[2] for img in page("img")]
        assert shown == [picture(name) for name in [*LINKS, "a hint.png"]]
        assert page.center.text == "Given"
    assert PROSE[2] in words(for_student.select_one(".comment"))
