import pytest

from support import CODE

RULE = "unknown-command"
PROJECT = {
    "package.json": '{"scripts": {"test": "x"}, "devDependencies": {"storybook": "1"}}',
    "web/package.json": '{"name": "@shop/web", "scripts": {"dev": "x"}}',
    "Makefile": "include make/*.mk\nbuild lint types: \\\n  x\n\ttrue\ndb-%:\n\ttrue\na\\:b:\nproto stubs&:\n",
    "make/more.mk": "release:\n\ttrue\n",
    "justfile": "import 'more.just'\nalias f := fmt\nversion := '1'\n@fmt path='.':\n  true\n",
    "server.js": "",
    "hello.c": "",
    "e2e.ts": "",
    "more.just": "serve:\n  true\n",
}


def test_known_or_unknowable(sandbox):
    commands = [
        "npm run test -- --watch", "pnpm -r dev", "cd web && npm run dev", "pnpm --filter @shop/web dev", "pnpm tsc",
        "pnpm install", "yarn storybook", "bun test", "bun run index.ts", "npm run gone --if-present", "make types",
        "cd $APP && npm run gone", "make -j4 V=1 release", "make db-reset", "make -f other.mk gone", "just f",
        "just serve", "just --list", "npm run env", "npm run start", "npm run restart", "make hello", "bun run e2e",
        "make other --makefile=other.mk", "make lint types", "make lint   then commit", "make lint -W other",
        "make a:b stubs", "npm --global run gone", "pnpm -F web -F api run dev", "npm run dev",
    ]  # fmt: skip
    text = "".join(f"- Run `{command}`.\n" for command in commands)
    assert sandbox.write({**PROJECT, "CLAUDE.md": text}).findings(RULE) == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("npm run typecheck", "`package.json` defines no script `typecheck`"),
        ("CI=1 pnpm build:all", "`package.json` defines no script `build:all`"),
        ("cd web && npm run lint", "`web/package.json` defines no script `lint`"),
        ("npm run test -w web", "`web/package.json` defines no script `test`"),
        ("$ make deploy  # ship it", "`Makefile` defines no target `deploy`"),
        ("make lint deploy", "`Makefile` defines no target `deploy`"),
        ("npm run storybook", "`package.json` defines no script `storybook`"),
        ("just version", "`justfile` defines no recipe `version`"),
    ],
)
def test_unknown(sandbox, command, message):
    found = sandbox.write({**PROJECT, "CLAUDE.md": f"```sh\n{command}\n```\n"}).findings(RULE)
    name = message.split("`")[3]
    assert [(*each.span[:2], each.message) for each in found] == [(2, command.index(name) + 1, message)]


@pytest.mark.parametrize("makefile", ["include $(SDK)/rules.mk\n", "$(eval $(call rule,x))\n", "%:\n\ttrue\n", None])
def test_silent_where_definitions_cannot_be_known(sandbox, makefile):
    sandbox.write({"CLAUDE.md": "`make deploy`"} | ({"Makefile": makefile} if makefile else {}))
    assert sandbox.findings(RULE) == []


@pytest.mark.parametrize(
    "files", [{".claude/skills/a/SKILL.md": "`npm run ship`"}, {"CLAUDE.md": "`npm run ship`", "package.json": "{"}]
)
def test_a_skill_or_a_broken_manifest_leaves_doubt(sandbox, files):
    assert sandbox.write({**PROJECT, **files}).findings(RULE) == []


def test_a_makefile_may_read_further_words_as_arguments(sandbox):
    sandbox.write({"Makefile": "ARGS = $(MAKECMDGOALS)\nrun:\n", "CLAUDE.md": "`make run server`"})
    assert sandbox.findings(RULE) == []


@pytest.mark.parametrize(
    ("line", "spots"), [("make deploy now", ["CLAUDE.md:2:6 warning"]), ("make sure it builds", [])]
)
def test_four_words_in_a_bare_block_are_a_sentence(sandbox, line, spots):
    assert sandbox.write({**PROJECT, "CLAUDE.md": f"```\n{line}\n```\n"}).spots(RULE) == spots


def test_a_slash_command_that_is_gone(sandbox):
    sandbox.commit({"CLAUDE.md": "Start with `/team-tour`.\n", ".claude/commands/team-tour.md": "Show them around.\n"})
    [found] = sandbox.commit({".claude/commands/team-tour.md": None}).findings(RULE)
    assert found.message.startswith("`team-tour` is gone: `.claude/commands/team-tour.md` was deleted in ")


def test_the_script_of_a_hook_is_followed_through_a_rename(sandbox):
    settings = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "sh tools/old.sh"}]}]}}'
    sandbox.commit({"CLAUDE.md": "# Shop\n", ".claude/settings.json": settings, "tools/old.sh": CODE})
    sandbox.commit({"tools/old.sh": None, "tools/new.sh": CODE})
    assert sandbox.spots(RULE) == [f".claude/settings.json:1:{settings.index('tools') + 1} warning"]
    assert sandbox.fixes() == {".claude/settings.json": settings.replace("old", "new")}


@pytest.mark.parametrize(("ignored", "count"), [("", 1), ("Makefile\n", 0)])
def test_a_target_of_a_deleted_makefile_is_unknown_unless_a_build_makes_the_file(sandbox, ignored, count):
    sandbox.commit({"CLAUDE.md": "Run `make test`, or `just test`.\n", "Makefile": "test:\n"})
    sandbox.commit({"Makefile": None, ".gitignore": ignored})
    messages = [finding.message for finding in sandbox.findings(RULE)]
    assert [message.rpartition(" in ")[0] for message in messages] == [
        "the target `test` was dropped from `Makefile`"
    ] * count
