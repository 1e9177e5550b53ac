"""`--verify REV`."""

import pytest

STYLE = "# Shop\n\n## Style\n\nUse tabs in every file of the shop.\n\n"
HOSTS = "## Hosts\n\nThe till runs on two hosts. See [the map](map.md).\n"
MOVED = HOSTS.replace("## ", "# ").replace("(map.md)", "(../map.md)")
POINTER = "Read [hosts](notes/hosts.md).\n"


@pytest.fixture
def verify(sandbox):
    sandbox.commit({"CLAUDE.md": STYLE + HOSTS, "map.md": "# Map\n", "README.md": "[Gone](gone.md), CLAUDE.md\n"})

    def run(files, *arguments):
        done = sandbox.write(files).run("split-claude-md", *arguments, "--verify", "HEAD")
        return done.returncode, done.stdout + done.stderr

    return run


@pytest.mark.parametrize(
    ("files", "way"),
    [
        ({"CLAUDE.md": STYLE + POINTER, "notes/hosts.md": MOVED}, "a pointer leads to it"),
        ({"CLAUDE.md": STYLE + "@notes/hosts.md\n", "notes/hosts.md": MOVED}, "it loads at launch"),
        ({"CLAUDE.md": STYLE, "till/CLAUDE.md": MOVED}, "it loads on reading till/**"),
        ({"CLAUDE.md": STYLE.replace(" every ", "\nevery ") + HOSTS}, "CLAUDE.md: 5 lines"),
        (
            {
                "CLAUDE.md": STYLE,
                ".claude/skills/hosts/SKILL.md": "---\ndescription: Hosts\n---\n" + HOSTS.replace("(m", "(../../../m"),
            },
            "listed as a skill",
        ),
    ],
)
def test_a_faithful_split_passes_and_says_where_the_text_is(verify, files, way):
    status, shown = verify(files)
    assert (status, way in shown) == (0, True), shown


@pytest.mark.parametrize(
    ("files", "said"),
    [
        ({"CLAUDE.md": STYLE}, "CLAUDE.md:9  The till runs"),
        ({"CLAUDE.md": STYLE.replace("tabs", "spaces") + HOSTS}, "CLAUDE.md:5  Use tabs"),
        ({"CLAUDE.md": STYLE + f"<!--\n{HOSTS}-->\n"}, "The till runs"),
        ({"CLAUDE.md": STYLE, "notes/hosts.md": MOVED}, "notes/hosts.md: 2 lines; for Claude Code, nothing leads"),
        ({"CLAUDE.md": STYLE + POINTER, "notes/hosts.md": HOSTS}, "notes/hosts.md:3  map.md"),
        ({"CLAUDE.md": STYLE + HOSTS.replace("map.md", "README.md")}, "README.md (it led somewhere else)"),
        ({"CLAUDE.md": STYLE + POINTER, "notes/hosts.md": HOSTS, "notes/map.md": "Another.\n"}, "somewhere else"),
        ({"CLAUDE.md": STYLE + POINTER, "notes/hosts.md": MOVED, ".gitignore": "notes/\n"}, "The till runs"),
    ],
)
def test_each_kind_of_harm_is_shown(verify, files, said):
    status, shown = verify(files)
    assert (status, said in shown) == (1, True), shown


def test_a_link_from_another_file_to_a_moved_section_broke(sandbox, verify):
    sandbox.commit({"README.md": "[Hosts](CLAUDE.md#hosts)\n"})
    status, shown = verify({"CLAUDE.md": STYLE + POINTER, "notes/hosts.md": MOVED})
    assert (status, 'README.md:1  CLAUDE.md (there is no section "hosts")' in shown) == (1, True)
    assert verify({"README.md": "[Hosts](map.md)\n"})[0] == 1
    assert verify({"README.md": "[Hosts](notes/hosts.md#hosts)\n"})[0] == 0


def test_each_agent_must_reach_the_text(sandbox, verify):
    sandbox.commit({"CLAUDE.md": "@AGENTS.md\n", "AGENTS.md": STYLE + HOSTS})
    status, shown = verify({"AGENTS.md": STYLE, ".claude/rules/hosts.md": MOVED.replace("../", "../../")})
    assert (status, "for Codex, nothing leads to it" in shown) == (1, True)
    status, shown = verify({".claude/rules/hosts.md": None, "till/AGENTS.md": MOVED, "till/CLAUDE.md": "@AGENTS.md\n"})
    assert (status, "only in a session that starts in its folder" in shown) == (0, True)


def test_what_cannot_be_compared_is_not_green(sandbox, verify):
    assert verify({}, "map.md") == (
        2,
        "split-claude-md: no agent loaded map.md in HEAD, so there is no split to verify\n",
    )
    status, shown = verify({".gitattributes": "CLAUDE.md filter=crypt\n", "CLAUDE.md": STYLE})
    assert (status, "through a filter" in shown) == (2, True)
