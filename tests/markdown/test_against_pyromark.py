"""Our positions, which come from parsing each block alone, against those that pyromark gives for the whole text."""

import pyromark
from hypothesis import given, settings
from hypothesis import strategies as st

from doc_check.core.text import decode
from doc_check.markdown.document import Document

WORDS = st.sampled_from(
    [
        "word", "규칙", "設定", "é🚀", "`a/b.py`", "``x ` y``", "`wrapped/\npath.md`", "[text](docs/a.md)",
        "[*a* `b`](<c d.md> 't')", "![alt](i.png)", "[![a](b.png)](c.md)", "[ref]", "[text][ref]", "**bold**", "_em_",
        "**[a](b.md)**", "<!-- note -->", "<b>", "<a name=x>", "\\[", "\\`", "&amp;", "<https://example.invalid>",
        "a_b_c", "[", "]", "(", "*", "\nmore", "  \nbreak",
    ]
)  # fmt: skip
SENTENCES = st.lists(WORDS, max_size=6).map(lambda words: " ".join(["Text", *words]))
ONE_LINE = SENTENCES.map(lambda text: text.replace("\n", " "))
LEAVES = st.one_of(
    SENTENCES,
    st.tuples(st.integers(1, 6), ONE_LINE, st.sampled_from(["", " ##"])).map(lambda p: f"{'#' * p[0]} {p[1]}{p[2]}"),
    st.tuples(SENTENCES, st.sampled_from(["===", "---"])).map("\n".join),
    st.tuples(ONE_LINE, ONE_LINE).map(lambda cells: f"\n| a | b |\n|---|:-:|\n| {cells[0]} | {cells[1]} |\n| x |\n"),
    st.sampled_from(
        [
            "```sh\n# not a heading\n[a](b)\n```", "~~~\n<!-- no -->\n~~~", "    indented [a](b)", "***",
            "<!--\ntwo\n\n# lines\n-->", "<details>\n<summary>x</summary>\n", "</details>\n", "\n<img src=a.png/>\n",
            "\n[ref]: docs/r.md\n", "  ", "<!-- one -->",
        ]
    ),
)  # fmt: skip


def joined(blocks):
    pairs = st.lists(st.tuples(blocks, st.sampled_from(["\n", "\n\n"])), min_size=1, max_size=4)
    return pairs.map(lambda found: "".join(block + gap for block, gap in found).rstrip("\n"))


def nested(blocks):
    prefixes = [("> ", "> "), (">", ">"), ("- ", "  "), ("1. ", "   "), ("*   ", "    "), ("> ", ""), ("- ", "")]
    return st.tuples(joined(blocks), st.sampled_from(prefixes)).map(
        lambda pair: pair[1][0] + pair[0].replace("\n", "\n" + pair[1][1])
    )


DOCUMENTS = joined(st.recursive(LEAVES, nested, max_leaves=12)).map(lambda text: f"Start\n\n{text}\n")


def expected(text):
    """(kind, start, end) by the oracle; the end only for inlines, since parsers differ on trailing white space."""
    data, found = text.encode(), []
    for event, place in pyromark.events_with_range(text, options=pyromark.Options.ENABLE_TABLES):
        start, end = (len(data[: place[side]].decode()) for side in ("start", "end"))
        match event:
            case {"Start": {"Heading": _}}:
                found.append(("heading", start, None))
            case {"Start": {"CodeBlock": {"Fenced": _}}}:
                found.append(("fence", start, None))
            case {"Start": "HtmlBlock"}:
                found.append(("html block", end - len(text[start:end].lstrip()), None))
            case {"Start": {"Link": _}}:
                found.append(("link", start, end))
            case {"Start": {"Image": _}}:
                found.append(("image", start, end))
            case {"Code": _}:
                found.append(("code", start, end))
            case {"InlineHtml": _}:
                found.append(("html", start, end))
    return found


def actual(document):
    found = []
    for block in document.blocks:
        if kind := "fence" if block.fence else {"heading": "heading", "html": "html block"}.get(block.kind):
            found.append((kind, block.start, None))
        if block.kind != "html":
            found += [each[:3] for each in block.inlines if each.kind in ("link", "image", "code", "html")]
    return found


@settings(max_examples=150)
@given(DOCUMENTS, st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "\ufeff"]))
def test_positions_agree(text, newline, bom):
    data = (bom + text.replace("\n", newline)).encode()
    assert decode(data) == text
    assert actual(Document("a.md", data)) == expected(text)
