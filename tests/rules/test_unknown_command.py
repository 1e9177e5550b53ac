import pytest

RULE = "unknown-command"
PROJECT = {
    "package.json": '{"scripts": {"test": "x"}, "devDependencies": {"storybook": "1"}}',
    "web/package.json": '{"name": "@shop/web", "scripts": {"dev": "x"}}',
    "Makefile": "CHECKS = lint types\ninclude make/*.mk\nbuild $(CHECKS): \\\n  x\n\ttrue\ndb-%:\n\ttrue\n",
    "make/more.mk": "release:\n\ttrue\n",
    "justfile": "import 'more.just'\nalias f := fmt\nversion := '1'\n@fmt path='.':\n  true\n",
    "more.just": "serve:\n  true\n",
}


@pytest.mark.parametrize(
    "command",
    [
        "npm run test -- --watch", "pnpm -r dev", "cd web && npm run dev", "pnpm --filter @shop/web dev", "pnpm tsc",
        "pnpm install", "yarn storybook", "bun test", "bun run index.ts", "npm run gone --if-present", "make types",
        "cd $APP && npm run gone", "make -j4 V=1 release", "make db-reset", "make -f other.mk gone", "just f",
        "just serve", "just --list",
    ],
)  # fmt: skip
def test_known_or_unknowable(sandbox, command):
    assert sandbox.write({**PROJECT, "CLAUDE.md": f"Run `{command}`."}).findings(RULE) == []


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("npm run typecheck", "`package.json` defines no script `typecheck`"),
        ("CI=1 pnpm build:all", "`package.json` defines no script `build:all`"),
        ("bun run lint", "`package.json` defines no script `lint`"),
        ("cd web && npm run lint", "`web/package.json` defines no script `lint`"),
        ("yarn workspace @shop/web test", "`web/package.json` defines no script `test`"),
        ("npm run test -w web", "`web/package.json` defines no script `test`"),
        ("$ make deploy  # ship it", "`Makefile` defines no target `deploy`"),
        ("just version", "`justfile` defines no recipe `version`"),
    ],
)
def test_unknown(sandbox, command, message):
    found = sandbox.write({**PROJECT, "CLAUDE.md": f"```sh\n{command}\n```\n"}).findings(RULE)
    assert [(each.span.line, each.message) for each in found] == [(2, message)]


@pytest.mark.parametrize("makefile", ["include $(SDK)/rules.mk\n", "$(eval $(call rule,x))\n", "%:\n\ttrue\n", None])
def test_silent_where_definitions_cannot_be_known(sandbox, makefile):
    sandbox.write({"CLAUDE.md": "`make deploy`"} | ({"Makefile": makefile} if makefile else {}))
    assert sandbox.findings(RULE) == []
