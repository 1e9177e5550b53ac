"""`--move HEADING --to PATH`."""

import pytest

STYLE = "# Shop\n\n## Style\n\nTabs.\n"
HOSTS = "\n## Hosts\n\nTwo. See [style](#style).\n\n### Till\n\nOne.\n"
NOTE = ".claude/notes/hosts.md"


@pytest.fixture(autouse=True)
def project(sandbox):
    sandbox.commit({"CLAUDE.md": STYLE + HOSTS, "README.md": "See [hosts](CLAUDE.md#hosts).\n", "src/a.py": ""})


def test_out_and_back_leaves_every_byte_as_it_was(sandbox, split):
    before = sandbox.snapshot()
    split("--move", "## hosts", "--to", NOTE, "--write")
    assert sandbox.read(NOTE) == "# Hosts\n\nTwo. See [style](../../CLAUDE.md#style).\n\n## Till\n\nOne.\n"
    assert sandbox.read("README.md") == f"See [hosts]({NOTE}#hosts).\n"
    assert f"When your task concerns Hosts, Till, read [hosts.md]({NOTE})." in sandbox.read("CLAUDE.md")
    moved = sandbox.snapshot()
    assert "is deleted" in split(NOTE, "--move", "Hosts", "--to", "CLAUDE.md", "--write")
    assert sandbox.snapshot() == before
    split("--undo")
    assert sandbox.snapshot() == moved


def test_a_link_to_a_note_that_is_left_empty_follows_its_text(sandbox, split):
    split("--move", "Hosts", "--to", NOTE, "--write")
    sandbox.write({"README.md": f"See [them]({NOTE}).\n"})
    split(NOTE, "--move", "Hosts", "--to", "CLAUDE.md", "--write")
    assert sandbox.read("README.md") == "See [them](CLAUDE.md).\n"


def test_between_notes_both_pointers_are_brought_up_to_date(sandbox, split):
    split("--move", "Hosts", "--to", NOTE, "--write")
    split("--move", "Style", "--to", ".claude/notes/style.md", "--write")
    sandbox.write(
        {"CLAUDE.md": sandbox.read("CLAUDE.md").replace("Hosts, Till", "hosts").replace("s.md).", "s.md): Till.")}
    )
    split(NOTE, "--move", "Till", "--to", ".claude/notes/style.md", "--write")
    assert sandbox.read("CLAUDE.md").splitlines()[-2:] == [
        f"- When your task concerns hosts, read [hosts.md]({NOTE}).",
        "- When your task concerns Style, read [style.md](.claude/notes/style.md): Till.",
    ]


@pytest.mark.parametrize(
    ("path", "files", "said"),
    [
        ("src/CLAUDE.md", {}, "loads it on reading src/**"),
        (".claude/rules/hosts.md", {}, "stays loaded"),
        (".claude/rules/py.md", {".claude/rules/py.md": '---\npaths: ["src/**"]\n---\nA.\n'}, "on reading src/**"),
        ("docs/guide.md", {"docs/guide.md": "# Guide\n"}, "added to, not loaded"),
    ],
)
def test_the_path_says_how_the_text_loads(sandbox, split, path, files, said):
    sandbox.write(files)
    assert said in split("--move", "Hosts", "--to", path, "--write")
    assert split.home("Two. See") == path


@pytest.mark.parametrize(
    ("heading", "path", "added", "said"),
    [
        ("Ports", NOTE, "", 'has no section "Ports"'),
        ("Till", NOTE, "\n## Cash\n\n### Till\n\nTwo.\n", '"Hosts > Till", "Cash > Till"'),
        ("Hosts", NOTE, "\n<!-- split: keep -->\n", "marked `split: keep`"),
        ("Hosts", "CLAUDE.md", "", "already"),
        ("Hosts", "src/a.py", "", "ends in `.md`"),
        ("Hosts", "../outside.md", "", "outside the project"),
        ("Shop", NOTE, "", "is all of CLAUDE.md"),
    ],
)
def test_refusals(sandbox, split, heading, path, added, said):
    sandbox.write({"CLAUDE.md": STYLE + HOSTS + added})
    assert said in split.refusal("--move", heading, "--to", path)


def test_a_file_that_a_pointer_only_mentions_gets_a_pointer_of_its_own(sandbox, split):
    sandbox.write({"CLAUDE.md": STYLE + HOSTS.replace("Till", "Update README.md")})
    split("--move", "Hosts", "--to", NOTE, "--write")
    split("--move", "Style", "--to", "README.md", "--write")
    assert sandbox.read("CLAUDE.md").splitlines()[-2:] == [
        f"- When your task concerns Hosts, Update README.md, read [hosts.md]({NOTE}).",
        "- When your task concerns Style, read [README.md](README.md).",
    ]
