"""`--lean` without an agent: what stays in sight, and how the root leads to the rest."""

import pytest

from support import bullets

OPENING = "# Shop\n\nA web shop.\n\n## Rules\n\n- Never push to main.\n\n"
ROUTES = "| Route | Gives |\n|---|---|\n" + bullets(40, "| `GET /item/{n}` | An item with its price |")
API = f"## API reference\n\n{ROUTES}\n"
FILLER = bullets(12, "The part with the number {n} of the store is built on the one before.\n")
FENCE = "```python\n" + bullets(40, "value_{n} = compute(of_the_part_before)") + "```\n\n"


def lean(sandbox, split, text, name="CLAUDE.md"):
    sandbox.write({name: text})
    return split(name, "--lean", "--write")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (f"## Architecture\n\n{FILLER}Never call the store from a view.\n", "line 35: Never call the store"),
        (f"## Architecture\n\n{FILLER}Prefer views.\n\nAvoid signals.\n", "Avoid signals"),
        (f"## Architecture\n\n{FILLER}```sh\n# NEVER skip the hooks\n```\n", "NEVER skip"),
        (f"## Architecture\n\n{FILLER}- [ ] Split the store\n", "it has an open task"),
        (f"## Architecture\n\n{FILLER}<!-- split: keep -->\n", "marked `split: keep`"),
        (f"## Architecture\n\n{FILLER}@a.md\n", "imports a file"),
        (f"## Releases\n\n{FILLER}Never release on a Friday.\n", "Never release"),
        (f"## Code style\n\n{FILLER}", "its heading is about rules"),
        (f"## Never guess\n\n{FILLER}", "its heading is about rules"),
        (f"## Overview\n\n{FILLER}", "its heading is about overview"),
        (f"## Money\n\n{FILLER}", "no sign that it can be looked up"),
        (
            f"## Architecture\n\n```text\nsrc/\n\n## Critical\n\n{FILLER}Never drop it.\n\n```sh\nls\n```\n",
            "Never drop it",
        ),
    ],
)
def test_a_section_that_may_be_needed_stays_whole_and_the_plan_says_why(sandbox, split, text, reason):
    sandbox.write({"a.md": "Imported.\n"})
    assert reason in lean(sandbox, split, f"{OPENING}{text}\n{API}")
    assert text in sandbox.read("CLAUDE.md")
    assert "GET /item" not in split.launch_text()


@pytest.mark.parametrize(
    ("text", "pointer"),
    [
        (f"## Architecture\n\n{FILLER}", "Before you look for code or change its structure, read [architecture.md]("),
        (f"## Releases\n\n{FILLER}You must tag it.\n", "Before a release or a deployment, read [releasing.md]("),
        (f"## Money\n\n{FENCE}", "When your task concerns Money, read [money.md](.claude/notes/money.md).\n"),
        (f"## Changelog\n\n### v1.1\n\n{FILLER}", "read [changes.md](.claude/notes/changes.md): Changelog, v1.1.\n"),
        (f"## Common tasks\n\n### Add a coupon\n\n{FILLER}", "concerns Common tasks, Add a coupon, read [how-to"),
    ],
)
def test_what_can_be_looked_up_gets_a_note_and_a_pointer(sandbox, split, text, pointer):
    lean(sandbox, split, OPENING + text)
    root = sandbox.read("CLAUDE.md")
    assert root.startswith(f"{OPENING}## Other files\n")
    assert pointer in root
    assert sandbox.read(split.home(text.splitlines()[2].lstrip("#") + "\n")).startswith(text.splitlines()[0][1:])
    assert sorted(path for path in sandbox.snapshot() if not path.startswith(".claude/notes/")) == ["CLAUDE.md"]


def test_an_order_that_leaves_is_listed(sandbox, split):
    shown = lean(sandbox, split, f"{OPENING}## Releases\n\n{FILLER}Run the script.\n\nYou must tag it.\n")
    listed = shown.partition("might be a rule")[2]
    assert ("You must tag it" in listed, "Run the script" in listed) == (True, False)


def test_everyday_commands_stay_and_others_leave(sandbox, split):
    daily = "## Commands\n\n### Daily\n\n```sh\nnpm test\nnpm run lint\n```\n\n"
    lean(sandbox, split, f"{OPENING}{daily}### Logs\n\n{FENCE}")
    assert daily in sandbox.read("CLAUDE.md")
    assert "value_1 " not in split.launch_text()


def test_the_root_keeps_its_order_and_no_heading_is_left_bare(sandbox, split):
    before = f"# Shop\n\n## Overview\n\nA shop.\n\n## Backend\n\n#{API}## Front\n\n### Style\n\nNo `any`.\n"
    lean(sandbox, split, before)
    assert sandbox.read("CLAUDE.md").startswith(before.replace(f"## Backend\n\n#{API}", ""))


def test_a_crumb_stays_with_its_neighbours(sandbox, split):
    text = "## Steps\n\n### Checks\n\nNever skip one.\n\n### Files\n\nFew.\n\n"
    assert "too short to be worth moving" in lean(sandbox, split, OPENING + text + API)
    assert text in sandbox.read("CLAUDE.md")


def test_small_subjects_share_a_note(sandbox, split):
    short = bullets(6, "The part with the number {n} of the store is built on the one before.\n")
    lean(sandbox, split, f"{OPENING}## Architecture\n\n{short}## Settings\n\n{short}")
    assert "concerns Architecture, Settings, read [reference.md]" in sandbox.read("CLAUDE.md")


def test_the_shared_note_never_grows_into_a_mixed_bag(sandbox, split):
    counts = {"Settings": 18, "Glossary": 6, "Endpoints": 17, "Features": 7, "Labels": 16}
    sections = [
        f"## {title}\n\n" + bullets(count, f"{title} " + "word " * 12 + "{n}.\n") for title, count in counts.items()
    ]
    lean(sandbox, split, OPENING + "".join(sections))
    homes = [split.home(f"{title} word").removeprefix(".claude/notes/") for title in counts]
    assert homes == ["settings.md", "reference.md", "endpoints.md", "reference.md", "reference.md"]


def test_orders_under_a_heading_that_names_a_folder_load_with_its_files(sandbox, split):
    drivers = "## Drivers (`src/drivers/`)\n\n" + bullets(20, "- Use the helper {n} for each gauge.")
    sandbox.write({"src/drivers/a.py": ""})
    assert "Claude Code loads it on reading src/drivers/**" in lean(sandbox, split, OPENING + drivers)
    assert split.home("helper 1 ") == ".claude/rules/drivers.md"
    for added in "- Never reset one.\n", "<!-- split: keep -->\n":
        assert "nothing to do" in lean(sandbox, split, OPENING + drivers + added)


def test_a_file_that_other_agents_read_stays_over_the_limit_rather_than_import(sandbox, split):
    shown = lean(sandbox, split, OPENING + split.section("Code style", 250) + API, "AGENTS.md")
    assert "Codex reads AGENTS.md and follows no @import" in shown
    assert sorted(sandbox.snapshot()) == ["AGENTS.md", "agent-notes/api-reference.md"]


def test_a_file_that_is_wrapped_in_one_element_is_split_inside_it(sandbox, split):
    lean(sandbox, split, f"<docs>\n\n{OPENING}{API}</docs>\n")
    assert sandbox.read("CLAUDE.md").startswith(f"<docs>\n\n{OPENING}## Other files")
    assert sandbox.read("CLAUDE.md").endswith("api-reference.md).\n\n</docs>\n")


@pytest.mark.parametrize("opener", ["```text", "<!--"])
def test_what_follows_an_unclosed_block_stays_and_swallows_no_pointer(sandbox, split, opener):
    rest = f"## Architecture\n\n{opener}\nsrc/\n\n## Critical rules\n\n{FILLER}"
    assert "is never closed" in lean(sandbox, split, OPENING + API + rest)
    assert sandbox.read("CLAUDE.md").endswith(f"api-reference.md).\n\n{rest}"[:-1])


def test_a_later_split_adds_to_the_note_and_brings_its_pointer_up_to_date(sandbox, split):
    lean(sandbox, split, f"{OPENING}## Architecture\n\n{FILLER}")
    edited = sandbox.read("CLAUDE.md").replace("Before you look for code or change its structure", "Before any change")
    edited = edited.replace(": Architecture.", ": Architecture ….")
    lean(sandbox, split, f"{edited}\n## Data flow\n\n{FILLER}")
    assert sandbox.read("CLAUDE.md") == edited.replace(": Architecture ….", ": Architecture, Data flow ….")
    assert "\n## Data flow\n" in sandbox.read(".claude/notes/architecture.md")


def test_a_note_of_the_users_is_left_alone(sandbox, split):
    sandbox.write({".claude/notes/architecture.md": "Mine.\n"})
    lean(sandbox, split, f"{OPENING}## Architecture\n\n{FILLER}")
    assert sandbox.read(".claude/notes/architecture.md") == "Mine.\n"


def test_with_nothing_to_move_the_reasons_are_shown(sandbox, split):
    sandbox.write({"big.md": "Imported.\n"})
    shown = lean(sandbox, split, f"{OPENING}{FILLER}@big.md\n")
    assert "nothing to do" in shown
    assert "imports a file" in shown


def test_instructions_to_write_in_this_file_are_listed(sandbox, split):
    shown = lean(sandbox, split, f"{OPENING}Add each new route to this file.\n\n{API}")
    assert "CLAUDE.md:9  Add each new route" in shown.partition("may make wrong")[2]


@pytest.mark.parametrize(
    ("sentence", "pointer"),
    [
        ("Die Preise werden mit der Steuer gespeichert und nicht gerundet.", "Bei Aufgaben zu Geld: lies [geld.md]"),
        ("Цены хранятся вместе с налогом и не округляются никогда.", "Если задача касается темы «Geld»"),
        ("가격은 세금과 함께 저장되는 값이며 정수 형태이다.", "Geld 관련 작업을 할 때"),
    ],
)
def test_pointers_are_in_the_language_of_the_document(sandbox, split, sentence, pointer):
    lean(sandbox, split, "# Shop\n\n" + f"{sentence}\n\n" * 9 + f"## Geld\n\n{FENCE}")
    assert pointer in sandbox.read("CLAUDE.md")


def test_prose_stays_in_a_language_whose_orders_we_cannot_tell(sandbox, split):
    prose = "".join(f"Älä muuta sana{letter}{other} koskaan.\n\n" for letter in "abcde" for other in "abcde")
    prose += " ".join(f"muu{a}{b}" for a in "abcdefghij" for b in "abcdefghij") + "\n\n"
    lean(sandbox, split, f"# Kauppa\n\n## API\n\n{prose}## Raha\n\n{FENCE}")
    assert prose in sandbox.read("CLAUDE.md")
    assert "value_1" not in split.launch_text()


def test_a_pointer_names_the_task_whose_steps_have_left(sandbox, split):
    task = f"## Adding a coupon\n\n### Overview\n\n{FILLER}### Examples\n\n{FILLER}### Limits\n\nNever stack two.\n\n"
    lean(sandbox, split, OPENING + task)
    assert "concerns Adding a coupon > Overview, Examples, read" in sandbox.read("CLAUDE.md")


def test_what_leaves_one_subject_goes_to_one_note(sandbox, split):
    dialogs = f"## Dialogs\n\n### Choice\n\n{FILLER}Never nest one.\n\n{FILLER}"
    dialogs += f"### Structure\n\n{FENCE}### Sizes\n\n{ROUTES}\n"
    lean(sandbox, split, f"{OPENING}{dialogs}## Code style\n\n{bullets(200, '- Style {n} holds.')}")
    assert split.home("value_1 ") == split.home("GET /item/1`") == ".claude/notes/dialogs.md"
    assert "Dialogs > Structure, Sizes" in sandbox.read("CLAUDE.md")


def test_commands_of_an_unknown_tool_stay(sandbox, split):
    commands = "## Commands\n\n### Format\n\nAlways format.\n\n### Build\n\n```sh\n"
    commands += bullets(12, "forge-it --target part{n} --for the-simulator") + "```\n\n"
    lean(sandbox, split, OPENING + commands + API)
    assert commands in sandbox.read("CLAUDE.md")


@pytest.mark.parametrize("rules", [184, 185])
def test_a_lean_root_imports_only_what_does_not_fit(sandbox, split, rules):
    lean(sandbox, split, f"{OPENING}## Code style\n\n{bullets(rules, '- Style {n} holds.')}\n{API}")
    assert split.longest() <= 200
    assert (split.home("Style 1 holds") == "CLAUDE.md") == (rules == 184)
