"""Thresholds of the rules, from both sides. The sizes are literal, so that moving a bound fails a test."""

import pytest

from support import CODE, bullets


@pytest.mark.parametrize(("count", "found"), [(3, []), (4, ["CLAUDE.md:1:1 warning"])])
def test_four_deleted_files_make_a_document_obsolete(sandbox, count, found):
    scripts = {f"deploy/step{n}.sh": f"echo {n}\n" for n in range(1, count + 1)}
    sandbox.commit({"CLAUDE.md": bullets(count, "- Run `deploy/step{n}.sh`."), **scripts})
    assert sandbox.commit(dict.fromkeys(scripts)).spots("obsolete-document") == found


@pytest.mark.parametrize(("distance", "count"), [(3, 0), (4, 1)])
@pytest.mark.parametrize("is_above", [True, False])
def test_a_date_counts_within_three_lines_of_a_claim(sandbox, distance, count, is_above):
    lines = ["The importer is not yet implemented.", "Checked on 2026-03-02."]
    sandbox.write({"CLAUDE.md": ("\n" * distance).join(lines[::-1] if is_above else lines) + "\n"})
    assert len(sandbox.findings("undated-claim")) == count


@pytest.mark.parametrize(("kept", "is_fixed"), [(9, True), (8, False)])
def test_a_moved_section_is_followed_if_it_kept_half_its_words(sandbox, kept, is_fixed):
    words = [letter * 5 for letter in "abcdefghijklmnopqr"]
    citing = "See [it](docs/a.md#refund-policy).\n"
    sandbox.commit({"CLAUDE.md": citing, "docs/a.md": f"# A\n\n## Refund policy\n\n{' '.join(words)}\n"})
    sandbox.commit({"docs/a.md": "# A\n", "docs/b.md": f"# B\n\n## Refund policy\n\n{' '.join(words[:kept])}\n"})
    assert sandbox.fixes() == ({"CLAUDE.md": citing.replace("a.md", "b.md")} if is_fixed else {})


@pytest.mark.parametrize(("characters", "found"), [(25_000, []), (25_001, ["error"])])
def test_a_memory_index_is_cut_after_25000_characters(sandbox, characters, found):
    sandbox.write({".claude/agent-memory/qa/MEMORY.md": bullets(99, "x" * 249).ljust(characters, "y")})
    assert [each.severity for each in sandbox.findings("truncated-file")] == found


@pytest.mark.parametrize(("size", "found"), [(32_768, []), (32_769, ["AGENTS.md:32:1 warning"])])
def test_codex_reads_32_kibibytes(sandbox, size, found):
    assert sandbox.write({"AGENTS.md": bullets(31, "x" * 1023).ljust(size, "y")}).spots("truncated-file") == found


@pytest.mark.parametrize(("length", "count"), [(992, 0), (993, 1)])
def test_descriptions_fill_the_list_to_the_last_character(sandbox, length, count):
    # Each line adds its name and five characters, and the list has room for 23,700.
    lengths = [980] * 23 + [length]
    for n, each in enumerate(lengths):
        sandbox.write({f".claude/commands/{n:02}.md": f"---\ndescription: {'w' * each}\n---\n"})
    assert len(sandbox.findings("lost-description")) == count


@pytest.mark.parametrize(("renames", "fixes"), [(12, {"CLAUDE.md": "See `src/v12.py`.\n"}), (13, {})])
def test_a_file_is_followed_through_twelve_renames(sandbox, renames, fixes):
    sandbox.commit({"CLAUDE.md": "See `src/v0.py`.\n", "src/v0.py": CODE})
    for n in range(renames):
        sandbox.commit({f"src/v{n}.py": None, f"src/v{n + 1}.py": CODE})
    assert sandbox.fixes() == fixes


@pytest.mark.parametrize("length", [200, 201])
def test_a_finding_is_known_to_a_stored_baseline_by_200_characters(sandbox, length):
    target = "docs/".ljust(length - len(".md"), "x") + ".md"
    [found] = sandbox.write({"CLAUDE.md": f"[it]({target})\n"}).findings("broken-reference")
    assert found.subject == target[:200]
