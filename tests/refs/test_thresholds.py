"""Both sides of each threshold by which a path that never existed looks like the project's own."""

import pytest

SKILL = ".claude/skills/ship/SKILL.md"
LIVE = {f"src/live{n}.py": "" for n in range(9)} | {f"part{n}/a.py": "" for n in range(3)}


def is_reported(sandbox, text, path="CLAUDE.md"):
    found = sandbox.write({**LIVE, "CLAUDE.md": "# Shop\n", path: text}).findings("broken-reference")
    return any("gone.py`" in finding.message for finding in found)


def mentions(known, unknown):
    """`src/gone.py` is one of the unknown ones."""
    names = [f"src/live{n}.py" for n in range(known)] + [f"far{n}/b.py" for n in range(unknown - 1)]
    return "".join(f"See `{name}`.\n\n" for name in [*names, "src/gone.py"])


def names(known, unknown):
    return [f"live{n}.py" for n in range(known)] + [f"lost{n}.py" for n in range(unknown - 1)] + ["gone.py"]


def tree(top, entries):
    return f"```\n{top}\n" + "".join(f"├── {entry}\n" for entry in entries) + "```\n"


@pytest.mark.parametrize(("known", "unknown", "reported"), [(0, 4, True), (0, 5, False), (2, 3, True), (3, 5, False)])
def test_a_document_of_five_paths_needs_two_in_five_known(sandbox, known, unknown, reported):
    assert is_reported(sandbox, mentions(known, unknown)) == reported


@pytest.mark.parametrize(("known", "unknown", "reported"), [(2, 1, True), (1, 1, False), (3, 2, True), (4, 3, False)])
def test_a_skill_needs_three_in_five_known(sandbox, known, unknown, reported):
    assert is_reported(sandbox, mentions(known, unknown), SKILL) == reported


@pytest.mark.parametrize(("known", "unknown", "reported"), [(2, 1, True), (1, 1, False), (2, 2, True), (3, 3, False)])
def test_a_bare_name_needs_most_of_two_or_more_listed_with_it(sandbox, known, unknown, reported):
    assert is_reported(sandbox, "".join(f"- `{name}`\n" for name in names(known, unknown))) == reported


@pytest.mark.parametrize(("known", "unknown", "reported"), [(1, 1, True), (0, 1, False), (2, 3, True), (2, 4, False)])
def test_a_tree_of_three_entries_needs_half_known(sandbox, known, unknown, reported):
    assert is_reported(sandbox, tree("src/", names(known, unknown))) == reported


@pytest.mark.parametrize(("known", "unknown", "reported"), [(2, 1, True), (4, 2, False)])
def test_a_tree_in_a_skill_needs_three_in_four_known(sandbox, known, unknown, reported):
    sandbox.write({"part0/gone.py": ""})
    assert is_reported(sandbox, tree("src/", names(known, unknown)), SKILL) == reported


@pytest.mark.parametrize(("folders", "reported"), [(3, True), (2, False)])
def test_three_true_folders_make_a_tree_ours(sandbox, folders, reported):
    assert is_reported(sandbox, tree(".", [*(f"part{n}/" for n in range(folders)), *names(0, 5)])) == reported


@pytest.mark.parametrize(("named_before", "reported"), [(7, False), (8, True)])
def test_only_the_first_eight_folders_of_a_paragraph_are_bases(sandbox, named_before, reported):
    folders = [f"pack{n}" for n in range(named_before)]
    sandbox.write({f"{folder}/a.py": "" for folder in folders} | {"deep/home/a.py": ""})
    text = " ".join(f"`{folder}/`" for folder in [*folders, "deep/home"]) + " `../home/a.py`"
    project = sandbox.write({**LIVE, "CLAUDE.md": text}).project()
    last = project.references.of(project.library.open("CLAUDE.md"))[-1]
    assert (project.resolver.exact(last) is None) == reported


@pytest.mark.parametrize(("words", "reported"), [(7, False), (8, True)])
def test_a_verb_of_making_reaches_forty_characters(sandbox, words, reported):
    sandbox.commit({"CLAUDE.md": "Add " + "some " * words + "`data/inbox/`.\n", "data/inbox/a.txt": "a", **LIVE})
    sandbox.commit({"data/inbox/a.txt": None})
    assert bool(sandbox.findings("broken-reference")) == reported


@pytest.mark.parametrize(("length", "reported"), [(39, False), (40, True)])
def test_a_paragraph_under_forty_characters_labels_the_list_after_it(sandbox, length, reported):
    assert is_reported(sandbox, "Examples ".ljust(length, "x") + "\n\n- `src/gone.py`\n") == reported


@pytest.mark.parametrize(("length", "reported"), [(400, True), (401, False)])
def test_a_word_of_over_four_hundred_characters_is_no_path(sandbox, length, reported):
    folders = ("src/" + "deep/" * 100)[: length - len("gone.py")]
    assert is_reported(sandbox, f"See `{folders}gone.py`.") == reported


@pytest.mark.parametrize(("column", "reported"), [(10, False), (11, True)])
def test_the_first_ten_cells_of_a_row_are_read(sandbox, column, reported):
    row = "| `src/gone.py` " + "| " * (column - 2) + "| planned |\n"
    assert is_reported(sandbox, "| a " * column + "|\n" + "|-" * column + "|\n" + row) == reported


@pytest.mark.parametrize(("length", "count"), [(1999, 1), (2000, 0)])
def test_a_line_of_two_thousand_characters_is_minified_code(sandbox, length, count):
    sandbox.write({"CLAUDE.md": "# Shop\n", "a.js": "// CLAUDE.md#gone ".ljust(length, "x")})
    assert len(sandbox.findings("broken-section")) == count


@pytest.mark.parametrize("count", [200, 201])
def test_a_heading_is_found_elsewhere_however_many_are_missing(sandbox, count):
    sandbox.write({"CLAUDE.md": "[a](#backups)\n\n" * count, ".claude/ops.md": "Backups\n-------\n"})
    assert {found.message for found in sandbox.findings("broken-section")} == {
        "`CLAUDE.md` has no heading for `#backups`; it is in `.claude/ops.md`"
    }


@pytest.mark.parametrize(("includes", "count"), [(99, 1), (100, 0)])
def test_a_makefile_of_over_a_hundred_files_is_not_read(sandbox, includes, count):
    sandbox.write({f"make/{n}.mk": "" for n in range(includes)})
    sandbox.write({"Makefile": "include make/*.mk\nall:\n", "CLAUDE.md": "`make deploy`"})
    assert len(sandbox.findings("unknown-command")) == count
