import pytest

from doc_check.core.errors import UnreadableError
from doc_check.markdown.document import Document


def parse(text):
    return Document("a.md", text.encode())


def test_other_scripts_open_no_html_block_and_may_name_a_fence():
    blocks = parse("<이름> 뒤\n\n# 제목\n\n```셸 x\n값\n```\n").top_blocks
    assert [(block.kind, block.info) for block in blocks] == [("paragraph", ""), ("heading", ""), ("code", "셸")]


def test_columns_count_characters_at_any_nesting():
    document = parse("\ufeff# 제목\r\n\r\n> 1. 설정은\r\n>\t- 여기 [문서](<a b.md>) <!-- x -->\r\n")
    link = next(inline for block in document.blocks for inline in block.inlines if inline.kind == "link")
    assert (link.value, document.span(*link.destination)) == ("a b.md", (4, 14, 4, 20))
    assert document.span(*document.comments[0][1:3]) == (4, 23, 4, 33)


@pytest.mark.parametrize(
    "before",
    [
        "<style_guide>\n",
        "> quote\n",
        "- item\n</details>\n\n",
        "<img src=a.png/>\n\n",
        "<a name=x> text\n",
        "| a |\n|-|\n| b | c |\n",
    ],
)
def test_nothing_swallows_the_next_heading(before):
    document = parse(f"{before}## [Next](a.md)\n")
    assert [heading.title for heading in document.headings] == ["Next"]
    assert document.headings[0].block.parent is None


@pytest.mark.parametrize(
    ("text", "blocks"),
    [
        (
            "<my_rules>\n# a\n\n<preamble>\n# b",
            [("html", "<my_rules>\n# a"), ("paragraph", "<preamble>"), ("heading", "# b")],
        ),
        (
            "[a]: b\n[A]:\n c\n\n[^1]: d",
            [("definition", "[a]: b"), ("definition", "[A]:\n c"), ("paragraph", "[^1]: d")],
        ),
        ("> - \\*a\n>   b\n>\n\n[a]: b", [("paragraph", "\\*a\n    b"), ("definition", "[a]: b")]),
    ],
)
def test_blocks_that_the_parser_does_not_give_as_they_are(text, blocks):
    assert [(block.kind, block.text) for block in parse(text).blocks if block.text] == blocks


def test_a_definition_after_a_list_is_outside_it():
    assert [(block.kind, block.end_line) for block in parse("- a\n\n[a]: b\n").top_blocks] == [
        ("list", 1),
        ("definition", 3),
    ]


@pytest.mark.parametrize("text", ["<div>\n[a][]\n", "| x |\n|-|\n| y | [a][] |\n", "# [a][] #\n"])
def test_links_are_found_in_html_and_in_surplus_cells(text):
    document = parse(text + "\n[a]: b\n")
    links = [inline for block in document.blocks for inline in block.inlines if inline.kind == "link"]
    assert [(document.text[link.start : link.end], link.label) for link in links] == [("[a][]", "A")]


def test_anchors():
    document = parse(
        "## The `max_size` key\n## Run build:prod\n## 작업 방식\n## Same\n## Same\n"
        '## A &amp; B {#own}\n<a id="Pin"></a>\n'
    )
    assert {"the-max_size-key", "run-buildprod", "작업-방식", "same", "same-1", "own", "pin"} < document.anchors.keys()


def test_frontmatter_has_positions_and_forgives_what_claude_code_forgives():
    document = parse("---\ntitle: 규칙: 하나\npaths:\n\t- 'a/**'\n---\nBody\n")
    [value] = document.frontmatter.field("paths").values
    assert (value.text, document.span(value.start, value.end)) == ("a/**", (4, 5, 4, 9))
    assert document.frontmatter.field("title").values[0].text == "규칙: 하나"
    assert document.top_blocks[0].line == 6


def test_aliases_are_never_expanded():
    levels = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 30))
    front = parse(f"---\nk0: &k0 [x]\n{levels}---\n").frontmatter
    assert sum(len(field.values) for field in front.fields) == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("- > " * 500 + "x\n", "nest more than 32 deep"),
        ("x" * 3_000_000, "a line is longer"),
        ("word\n" * 50_000, "a paragraph is longer"),
        ("> " * 19 + "a\n" + "b\n" * 5000, "deeply nested"),
        ("---\na: " + "[" * 100 + "]" * 100 + "\n---\n", "frontmatter nests"),
        ("---\na: " + "[" * 5000 + "]" * 5000 + "\n---\n", "frontmatter nests"),
        ("---\nb: c: d\na: " + "[" * 5000 + "]" * 5000 + "\n---\n", "frontmatter nests"),
    ],
    ids=range(7),
)
def test_input_past_a_limit_is_refused_by_name(text, cause):
    with pytest.raises(UnreadableError, match=rf"a\.md: .*{cause}"):
        parse(text).parse()
