"""missing-from-index and memory-note in a memory folder."""

import pytest

OWN = ".claude/agent-memory/qa"


def note(name, text="Text."):
    return f"---\nname: {name}\ndescription: About {name}\n---\n{text}\n"


def memory(sandbox, folder, files):
    return sandbox.write({f"{folder}/{name}": text for name, text in files.items()})


@pytest.mark.parametrize("folder", [OWN, "memory", "notes"])
def test_the_index_must_lead_to_each_note(sandbox, folder):
    notes = {"a.md": note("a", "See [[second]]."), "b.md": note("second"), "c.md": note("c"), "old/d.md": note("d")}
    memory(sandbox, folder, {"MEMORY.md": "- [A](a.md)\n- More in [old](old/)\n", "README.md": "Ours.\n", **notes})
    assert sandbox.spots() == [f"{folder}/c.md:1:1 missing-from-index warning"]


def test_a_memory_with_no_index(sandbox):
    [found] = memory(sandbox, OWN, {"a.md": note("a")}).findings()
    assert found.message == f"the index `{OWN}/MEMORY.md` should name this file, but does not exist"


def test_a_page_that_is_merely_named_memory_indexes_nothing(sandbox):
    sandbox.write({"CLAUDE.md": "x\n"})
    assert memory(sandbox, "docs", {"MEMORY.md": "# The heap\n", "install.md": "# Install\n"}).spots() == []


def test_a_configured_index_is_not_reported_twice(sandbox):
    sandbox.write({".doc-check.toml": '[[index]]\nfile = "memory/MEMORY.md"\ncovers = ["memory/*.md"]\n'})
    memory(sandbox, "memory", {"MEMORY.md": "Empty.\n", "a.md": note("a")})
    assert sandbox.spots() == ["memory/a.md:1:1 missing-from-index error"]


@pytest.mark.parametrize(
    ("text", "says"),
    [("Text.\n", "no `description`"), ("---\nname: a\n---\n", "no `description`"), ("\n" + note("a"), "line 1")],
)
def test_a_note_that_cannot_be_recalled(sandbox, text, says):
    [found] = memory(sandbox, OWN, {"MEMORY.md": "- [A](a.md)\n", "a.md": text}).findings()
    assert (found.rule, found.span[:2], says in found.message) == ("memory-note", (1, 1), True)


def test_another_folder_is_held_to_the_format_only_if_half_of_it_follows_it(sandbox):
    memory(sandbox, "memory", {"MEMORY.md": "Index.\n", "a.md": note("a"), "b.md": "Text.\n"})
    assert sandbox.spots("memory-note") == ["memory/b.md:1:1 warning"]
    assert sandbox.write({"memory/c.md": "Text.\n"}).spots("memory-note") == []


def test_a_name_used_twice(sandbox):
    memory(sandbox, OWN, {"MEMORY.md": "Index.\n", "a.md": note("same"), "b.md": note("same")})
    assert sandbox.spots("memory-note") == sandbox.spots("memory-note", [f"{OWN}/b.md"]) == [f"{OWN}/b.md:2:7 warning"]


@pytest.mark.parametrize(("folder", "count"), [("prompts", 0), ("memory", 1)])
def test_an_index_that_leads_to_no_note_counts_only_in_a_memory_folder(sandbox, folder, count):
    memory(sandbox, folder, {"MEMORY.md": "How to remember.\n", "a.md": note("a")})
    assert len(sandbox.findings("missing-from-index")) == count


@pytest.mark.parametrize(("folder", "count"), [("docs/reference", 0), ("src/app", 0), ("docs/memory", 1)])
def test_a_long_page_about_memory_is_not_cut(sandbox, folder, count):
    memory(sandbox.write({"CLAUDE.md": "x\n"}), folder, {"MEMORY.md": "- A line.\n" * 201})
    assert len(sandbox.findings("truncated-file")) == count
