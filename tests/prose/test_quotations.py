import pytest

from doc_check.markdown.document import Document
from doc_check.markdown.prose.quotations import Wording, quotations_of

WORDS = "keep the core small"


def quoted(text):
    document = Document("note.md", text.encode())
    start = text.rindex("a.md")
    block = [block for block in document.blocks if block.start <= start < block.end][-1]
    found = quotations_of(document, block, start, start + 4)
    assert all(len(each.text) == each.end - each.start and text[each.start] == each.text[0] for each in found)
    return [" ".join(each.text.split()) for each in found]


@pytest.mark.parametrize(
    "form",
    [
        'a.md says "{}".',
        "`a.md` explicitly states that “{}”.",
        '**a.md:12** warns: *"{}"*',
        '[The guide](a.md#core) says, "{}".',
        '[[a.md]] says\n"{}".',
        'As a.md puts it, "{}".',
        'According to `a.md`, "{}".',
        "正如 a.md 所说：“{}”。",
        '"{}" (a.md)',
        '"{}" ([the guide](a.md))',
        "a.md says:\n\n> {}\n",
        'a.md에 "{}"이라 기록돼 있다.',
        "a.md には「{}」と書かれている。",
        "a.md 中写道：“{}”。",
    ],
)
def test_ways_to_quote(form):
    assert quoted(form.format(WORDS)) == [WORDS]


@pytest.mark.parametrize(
    "form",
    [
        'a.md said "{}".',
        'If a.md says "{}", obey.',
        'a.md no longer says "{}".',
        'a.md should say "{}".',
        'Add "{}" to a.md.',
        'Remove "{}" from a.md.',
        '§ "{}" (a.md)',
        'Update a.md: "{}"',
        'a.md is long. Bob says "{}".',
        '"{}" (a.md has more)',
        'a.md에 "{}"라고 기록하라.',
        "a.md に「{}」と書く。",
        "在 a.md 中写入“{}”。",
        "See a.md.\n\n> {}\n",
        "> {}, as in a.md\n",
        '```\na.md says "{}"\n```\n',
    ],
)
def test_what_is_no_quotation(form):
    assert quoted(form.format(WORDS)) == []


def test_two_words_are_a_term():
    assert quoted('a.md says "one two"') == []


@pytest.mark.parametrize(
    ("quotation", "lines"),
    [
        ("KEEP the core small", range(3, 5)),
        ("keep the ... plain", range(3, 5)),
        ("keep [it] small and plain", range(3, 5)),
        ("see the guide now", range(5, 6)),
        ("内核要小", range(6, 8)),
        ("plain … keep", None),
        ("limit is 20", None),
        ("…", None),
    ],
)
def test_finding_the_words(quotation, lines):
    text = "# T\n\n> Keep the **core**\n> small &amp; and plain.\nSee [the guide](g.md) now: limit is 200\n内核\n要小\n"
    assert Wording(text).find(quotation) == lines
