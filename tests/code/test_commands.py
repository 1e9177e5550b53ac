"""Tasks, subcommands, slash commands, skills and subagents."""

import json

import pytest

from support import CODE


def package(*scripts, **fields):
    return json.dumps({"scripts": dict.fromkeys(scripts, "true"), **fields})


def marked(sandbox):
    return [finding.subject for finding in sandbox.findings("unknown-command")]


@pytest.mark.parametrize(
    ("command", "path", "form"),
    [
        ("npm run {}", "package.json", package("NAME")),
        ("pnpm {} --filter web", "package.json", package("NAME")),
        ("pnpm --filter=web -s run {}", "web/package.json", package("NAME", name="web")),
        ("cd web && yarn {}", "web/package.json", package("NAME")),
        ("make -j4 all {} V=1", "Makefile", "all NAME:\n\ttrue\n"),
        ("make {}", "make/rules.mk", "ifdef X\n  NAME: ; true\nendif\n"),
        ("task {}", "Taskfile.yml", "tasks:\n  NAME:\n    cmds: [x]\n"),
        ("bundle exec rake db:{}", "lib/db.rake", "namespace :db do\n  task :NAME\nend\n"),
        ("deno task {}", "deno.json", '{"tasks": {"NAME": "x"}}'),
        ("composer run {}", "composer.json", package("NAME")),
        ("just {} now", "justfile", "NAME when:\n  true\n"),
    ],
)
def test_a_task_that_is_gone(sandbox, command, path, form):
    sandbox.commit({"CLAUDE.md": f"Run `{command.format('ship')}`.\n", path: form.replace("NAME", "ship")})
    assert marked(sandbox) == []
    [finding] = sandbox.commit({path: form.replace("NAME", "send")}).findings("unknown-command")
    assert finding.message.endswith(f"`ship` was dropped from `{path}` in {sandbox.git('rev-parse', 'HEAD')[:7]}")


@pytest.mark.parametrize(
    ("manifest", "path", "form"),
    [
        ({"pyproject.toml": '[project.scripts]\nshop = "a:main"\n'}, "a.py", 'parsers.add_parser("NAME")\n'),
        ({"pyproject.toml": '[project.scripts]\nshop = "a:main"\n'}, "a.py", "@app.command()\ndef NAME():\n"),
        ({"package.json": '{"bin": {"shop": "a.js"}}'}, "a.js", "program.command('NAME <file>')\n"),
        ({"cmd/shop/main.go": ""}, "a.go", 'var c = &cobra.Command{\n\tUse: "NAME",\n}\n'),
    ],
)
def test_a_subcommand_that_is_gone(sandbox, manifest, path, form):
    text = "Run `uv run shop stock refill`, and not `git refill`.\n"
    sandbox.commit({"CLAUDE.md": text, path: form.replace("NAME", "refill"), **manifest})
    assert marked(sandbox) == []
    assert marked(sandbox.commit({path: form.replace("NAME", "order")})) == ["refill"]


ENTRIES = {
    ".claude/commands/ops/tour.md": "Show the code.\n",
    ".claude/commands/review.md": "Review it.\n",
    ".claude/commands/tidy-up.md": "Tidy it.\n",
    ".claude/skills/file-ticket/SKILL.md": "File one.\n",
    ".claude/agents/bug-hunter.md": "Hunt.\n",
}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Start with `/ops:tour`.", ["ops:tour"]),
        ("```\n/project:ops:tour src\n```", ["ops:tour"]),
        ("Run /file-ticket first.", ["file-ticket"]),
        ("Usa `file-ticket`.", ["file-ticket"]),
        ("Ask @agent-bug-hunter.", ["bug-hunter"]),
        ("- **bug-hunter**: finds bugs", ["bug-hunter"]),
        ("Run `/review`, `/mine` and `/bug-hunter`.", []),
        ("Do a tidy-up.", []),
        ("Call `GET /tour`, or see `/tour/index.html`.", []),
        ('```yaml\nurl: "/tour"\n```', []),
    ],
)
def test_a_command_skill_or_subagent_that_is_gone(sandbox, text, found):
    assert marked(sandbox.commit({"CLAUDE.md": text, **ENTRIES}).commit(dict.fromkeys(ENTRIES))) == found


@pytest.mark.parametrize(
    ("text", "old", "new", "is_gone"),
    [
        ("/tour", ".claude/commands/tour.md", ".claude/commands/walk.md", True),
        ("shop:ledger", "shop/skills/ledger/SKILL.md", "money/skills/ledger/SKILL.md", True),
        ("/tour", ".claude/commands/tour.md", ".claude/skills/tour/SKILL.md", False),
        ("bug-hunter", ".claude/agents/bug-hunter.md", ".claude/agents/hunter.md", False),
    ],
)
def test_an_entry_that_moved(sandbox, text, old, new, is_gone):
    content = f"---\nname: bug-hunter\n---\n{CODE}"
    sandbox.commit({"CLAUDE.md": f"Use `{text}`.\n", old: content}).commit({old: None, new: content})
    found = [finding.message.split("`")[5] for finding in sandbox.findings("unknown-command")]
    assert found == [new] * is_gone


def test_a_command_that_is_now_kept_out_of_git_may_still_be_there(sandbox):
    sandbox.commit({"CLAUDE.md": "Run `/tidy-up`.\n", **ENTRIES})
    assert marked(sandbox.commit({".claude/commands/tidy-up.md": None, ".gitignore": "tidy-up.md\n"})) == []


def test_a_task_that_another_runner_may_have_from_elsewhere(sandbox):
    sandbox.commit({"CLAUDE.md": "Run `rake db:migrate` and `deno fmt`.\n", "Rakefile": "task :a\n"})
    sandbox.commit({"deno.json": '{"tasks": {"fmt": "x"}}'})
    assert marked(sandbox.commit({"deno.json": "{}"})) == []


def test_a_task_in_plain_text(sandbox):
    old = {"package.json": package("lint"), "Makefile": "db-up sure:\n"}
    sandbox.commit({"CLAUDE.md": "First npm run lint, then make db-up, and make sure of it.\n", **old})
    assert marked(sandbox.commit({"package.json": package(), "Makefile": "all:\n"})) == ["lint", "db-up"]


def test_a_task_may_have_moved_to_an_included_file(sandbox):
    sandbox.commit({"CLAUDE.md": "Run `task ci:ship`.\n", "Taskfile.yml": "tasks:\n  ci:ship:\n"})
    assert marked(sandbox.commit({"Taskfile.yml": "includes:\n  ci: ./ci.yml\n"})) == []


def test_a_dependency_may_take_the_place_of_a_script(sandbox):
    sandbox.commit({"CLAUDE.md": "Run `pnpm prisma`.\n", "package.json": package("prisma")})
    assert marked(sandbox.commit({"package.json": package(dependencies={"prisma": "5"})})) == []


def test_a_subcommand_of_a_script(sandbox):
    old = {"cli.py": 'p.add_parser("refill")\n', "other.py": 'p.add_parser("drain")\n'}
    sandbox.commit({"CLAUDE.md": "Run `python cli.py refill` and `python cli.py drain`.\n", **old})
    assert marked(sandbox.commit({"cli.py": "\n", "other.py": "\n"})) == ["refill"]


def test_a_subcommand_that_clap_derives(sandbox):
    code = "#[derive(Subcommand)]\nenum Action {\n    Keep,\n    Refill,\n}\nenum Other {\n    Drain,\n}\n"
    manifest = '[package]\nname = "shop"\n'
    sandbox.commit({"CLAUDE.md": "Run `shop refill` and `shop drain`.\n", "src/main.rs": code, "Cargo.toml": manifest})
    assert marked(sandbox.commit({"src/main.rs": "\n"})) == ["refill"]


def test_a_plain_word_that_is_called_a_skill(sandbox):
    sandbox.commit({"CLAUDE.md": "Keep it `tidy`. Use the `tidy` skill.\n", ".claude/skills/tidy/SKILL.md": "Tidy.\n"})
    assert marked(sandbox.commit({".claude/skills/tidy/SKILL.md": None})) == ["tidy"]
