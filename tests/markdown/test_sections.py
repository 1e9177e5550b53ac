from doc_check.markdown.document import Document


def parse(text):
    return Document("a.md", text.encode())


def titles(sections):
    return [section.title for section in sections]


def test_a_section_runs_to_the_next_heading_of_its_level_or_above():
    document = parse("Preface\n# Top\nIntro\n### Deep\n\n## One\ntext\n\nTwo\n---\n# Next\nlast")
    top, deep, one, two, following = document.sections
    assert document.top_sections == [top, following]
    assert (top.children, deep.parent, two.level) == ([deep, one, two], top, 2)
    assert [section.lines for section in document.sections] == [
        range(2, 11),
        range(4, 6),
        range(6, 9),
        range(9, 11),
        range(11, 13),
    ]
    assert (top.own_lines, one.own_lines) == (range(2, 4), one.lines)
    assert document.text[one.start : one.end] == "## One\ntext\n\n"
    assert document.text[following.start : following.end] == "# Next\nlast"


def test_the_sections_over_an_offset_come_innermost_first():
    document = parse("Preface\n# Top\n## One\ntext\n## Two\n")
    assert document.sections_over(0) == []
    assert titles(document.sections_over(document.text.index("text"))) == ["One", "Top"]
    assert titles(document.sections_over(document.text.index("## Two"))) == ["Two", "Top"]


def test_a_heading_in_a_quote_governs_only_the_quote():
    document = parse("## One\n> # Note\n> quoted\n\nafter\n### Sub\n")
    one, note, sub = document.sections
    assert (one.children, one.own_lines) == ([note, sub], range(1, 6))
    assert (note.is_in_container, note.lines) == (True, range(2, 4))
    assert titles(document.sections_over(document.text.index("quoted"))) == ["Note", "One"]
    assert titles(document.sections_over(document.text.index("after"))) == ["One"]
