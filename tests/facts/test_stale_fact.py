"""Dependencies, versions, package managers, values and counts."""

import pytest

RULE = "stale-fact"
REACT = '{"dependencies": {"react": "^NUMBER"}}'
ENGINES = '{"engines": {"node": ">=NUMBER"}}'


def marked(sandbox):
    return [finding.subject for finding in sandbox.findings(RULE)]


def changed(sandbox, text, path, form, old, new, document="CLAUDE.md"):
    sandbox.commit({document: text + "\n", path: form.replace("NUMBER", old)})
    return sandbox.commit({path: form.replace("NUMBER", new)})


@pytest.mark.parametrize(
    ("words", "path", "form", "old", "new"),
    [
        ("React 17", "package.json", REACT, "17.0.2", "18.3.1"),
        ("Node.js 18+", "package.json", ENGINES, "18", "20"),
        ("pnpm@8.6.0", "package.json", '{"packageManager": "pnpm@NUMBER+sha1.a"}', "8.6.0", "10.1.0"),
        ("Vue 2", "package.json", '{"dependencies": {"old": "npm:vue@NUMBER"}}', "2.7.0", "3.4.0"),
        ("Vue 2", "pnpm-workspace.yaml", "catalog:\n  vue: ^NUMBER\n", "2.7.0", "3.4.0"),
        ("Node v20", ".nvmrc", "vNUMBER\n", "20.1.0", "22.3.0"),
        ("Node 20", ".tool-versions", "nodejs NUMBER\n", "20.1.0", "22.3.0"),
        ("Django 4.2", "pyproject.toml", '[project]\ndependencies = ["Django[a]>=NUMBER,<6"]\n', "4.2", "5.0"),
        ("Ruff 0.4", "pyproject.toml", '[dependency-groups]\ndev = ["ruff==NUMBER"]\n', "0.4.1", "0.9.0"),
        ("Flask 2.3", "requirements.txt", "flask==NUMBER  # pinned\n", "2.3.1", "3.0.2"),
        ("Python >= 3.8", "setup.py", 'setup(python_requires=">=NUMBER")', "3.8", "3.10"),
        ("Go 1.21", "go.mod", "module a\n\ngo NUMBER\n", "1.21", "1.23.4"),
        ("Gin v1.9", "go.mod", "require (\n\tgithub.com/gin-gonic/gin vNUMBER // web\n)\n", "1.9.1", "1.10.0"),
        ("Axum 0.7", "Cargo.toml", '[target.x.dependencies]\naxum = { version = "NUMBER" }\n', "0.7", "0.8"),
        ("Ruby 3.1", ".ruby-version", "NUMBER\n", "3.1.2", "3.3.0"),
        ("Rails 6.1", "Gemfile", 'ruby "3.3.0"\ngem "rails", "~> NUMBER"\n', "6.1", "7.1"),
        ("Java 17", "pom.xml", "<java.version>NUMBER</java.version>", "17", "21"),
        ("PHP 8.1+", "composer.json", '{"require": {"php": "^NUMBER"}}', "8.1", "8.3"),
        ("Rust 2018", "Cargo.toml", '[package]\nedition = "NUMBER"\n', "2018", "2021"),
    ],
)
def test_a_version_that_the_manifest_has_left_behind(sandbox, words, path, form, old, new):
    [finding] = changed(sandbox, f"It uses {words} here.", path, form, old, new).findings(RULE)
    assert (finding.subject, finding.related[0].path, new in finding.message) == (words, path, True)


@pytest.mark.parametrize(
    ("text", "document"),
    [
        ("React 18, and React 19 one day.", "CLAUDE.md"),
        ("We left React 16 behind.", "CLAUDE.md"),
        ("Hooks work in React 17+ too.", "CLAUDE.md"),
        ("See Table 17.", "CLAUDE.md"),
        ("It is for React 17 apps.", ".claude/skills/a/SKILL.md"),
    ],
)
def test_a_version_that_stands(sandbox, text, document):
    assert marked(changed(sandbox, text, "package.json", REACT, "17.0.2", "18.3.1", document)) == []


@pytest.mark.parametrize(
    ("text", "folder", "found"),
    [("Requires Node 16+.", "", ["Node 16+"]), ("Use `fetch` (Node 16+).", "", []), ("Needs Node 16+.", "web/", [])],
)
def test_a_runtime_that_the_manifest_never_admitted(sandbox, text, folder, found):
    assert marked(sandbox.write({"CLAUDE.md": text, f"{folder}package.json": ENGINES.replace("NUMBER", "20")})) == found


def test_a_manifest_that_cannot_be_read_declares_nothing(sandbox):
    files = {"package.json": "{", "a/package.json": "[]", "Cargo.toml": "[", "CLAUDE.md": "Needs Node 1+."}
    assert marked(sandbox.write(files)) == []


@pytest.mark.parametrize(("mentions", "findings"), [(3, 3), (4, 1)])
def test_many_mentions_are_one_finding(sandbox, mentions, findings):
    assert len(marked(changed(sandbox, "- React 17\n" * mentions, "package.json", REACT, "17", "18"))) == findings


@pytest.mark.parametrize(("now", "found"), [({}, ["Zustand"]), ({"a.js": "import 'zustand'\n"}, [])])
def test_a_dependency_that_is_gone(sandbox, now, found):
    manifest = '{"dependencies": {"zustand": "4", "immer": "9"}}'
    sandbox.commit({"CLAUDE.md": "State is kept in Zustand, with Immer.\n", "package.json": manifest})
    assert marked(sandbox.commit({"package.json": manifest.replace("zustand", "jotai"), **now})) == found


YARN, PNPM = {"package.json": "{}", "yarn.lock": "#\n"}, {"yarn.lock": None, "pnpm-lock.yaml": "a: 9\n"}


@pytest.mark.parametrize(
    ("text", "now", "found"),
    [
        ("Run `yarn install`, then `yarn build`.", PNPM, ["yarn install"]),
        ("Run `yarn install`.", {"yarn.lock": None, "package.json": '{"packageManager": "bun@1"}'}, ["yarn install"]),
        ("Run `yarn install`.", {**PNPM, "site/yarn.lock": ""}, []),
        ("Run `yarn install`, or `pnpm install`.", PNPM, []),
        ("Run `yarn global add serve`.\n\nRun `npm run build`.", PNPM, []),
    ],
)
def test_a_package_manager_that_was_left(sandbox, text, now, found):
    assert marked(sandbox.commit({"CLAUDE.md": text, **YARN}).commit(now)) == found


def test_a_skill_may_use_any_package_manager(sandbox):
    assert marked(sandbox.commit({".claude/commands/a.md": "Run `yarn install`.", **YARN}).commit(PNPM)) == []


@pytest.mark.parametrize(
    ("text", "path", "form"),
    [
        ("| Signal | Weight |\n|---|---|\n| freshness | 3000 |", "a.py", 'W = {\n    "freshness": NUMBER,\n}\n'),
        ("`MAX_SIZE` (default: 3,000) bounds it.", "a.rs", "const MAX_SIZE: usize = NUMBER;\n"),
        ("```sh\nMAX_SIZE=3000\n```", "a.py", 'size = int(os.getenv("MAX_SIZE", "NUMBER"))\n'),
        ("Open http://localhost:3000.", "a.js", "const port = process.env.PORT || NUMBER\n"),
        ("MAX_SIZE is 3000.", "A.java", "static final long MAX_SIZE = NUMBERL;\n"),
        ("`timeout` is set to 3000ms.", "a.yaml", "timeout: NUMBER\n"),
        ("- timeout: 3000", "a.go", "var c = Config{\n\tTimeout: NUMBER,\n}\n"),
        ("| Flag | Default |\n|-|-|\n| `--rows` | 3000 |", "a.py", 'add("--rows", type=int, default=NUMBER)\n'),
        ("The API is on port 3000.", ".env.example", "API_PORT=NUMBER\n"),
        ("It listens on port 3000.", "a.js", "app.listen(NUMBER)\n"),
        ("- port: 3000", "a.py", "PORT = NUMBER\n"),
        ("It listens on port 3000.", "a.yaml", "server:\n  port: NUMBER\n"),
    ],
)
def test_a_value_that_changed_beside_its_key(sandbox, text, path, form):
    [finding] = changed(sandbox, text, path, form, "3000", "4000").findings(RULE)
    assert (finding.subject.replace(",", ""), finding.related[0].path) == ("3000", path)
    assert finding.message.endswith(f"changed in {sandbox.git('rev-parse', 'HEAD')[:7]}, and is 4000 now")


@pytest.mark.parametrize(
    ("text", "form", "new"),
    [
        ("`MAX_SIZE` is 30.", "MAX_SIZE = NUMBER\n", "30.0"),
        ("`MAX_SIZE` is 30.", "MAX_SIZE = NUMBER\n", "limit()"),
        ("`MAX_SIZE` is 30.", "MAX_SIZE = NUMBER\n", "3 * 10"),
        ("`max_size` is 30.", "a:\n  max_size: NUMBER\nb:\n  max_size: 5\n", "40"),
        ("Keep the size (30) in mind.", "size = NUMBER\n", "40"),
        ("The range has 30 steps.", "for n in range(NUMBER): ...\n", "40"),
    ],
)
def test_a_value_that_stands(sandbox, text, form, new):
    assert marked(changed(sandbox, text, "a.py", form, "30", new)) == []


@pytest.mark.parametrize("text", ["`LEVEL` defaults to `info`.", "| Name | Default |\n|-|-|\n| `LEVEL` | `info` |"])
def test_a_default_that_is_a_word(sandbox, text):
    assert marked(changed(sandbox, text, "a.py", 'LEVEL = "NUMBER"\n', "info", "warn")) == ["info"]


def test_a_port_that_is_no_longer_set_has_no_new_value(sandbox):
    assert marked(changed(sandbox, "Use port 3000.", "a.py", "PORT = NUMBER\n", "3000", "free()")) == []


@pytest.mark.parametrize(("text", "count"), [("Needs Go 1.21+.", 1), ("Go 1.21+ has slog.", 0)])
def test_a_minimum_that_was_above_the_manifests_names_the_commit_that_passed_it(sandbox, text, count):
    findings = changed(sandbox, text, "go.mod", "go NUMBER\n", "1.20", "1.26").findings(RULE)
    ending = f"it changed in {sandbox.git('rev-parse', 'HEAD')[:7]}"
    assert [finding.message.endswith(ending) for finding in findings] == [True] * count


TOOLS = {f"src/tools/{name}.ts": name for name in "abc"}


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("There are {} in `src/tools/`.", "3 tools"),
        ("`tools/` holds {}.", "three TypeScript files"),
        ("| Folder | Holds |\n|---|---|\n| `src/tools/` | {} |", "3 tools"),
        ("```\nshop/\n├── src/\n│   └── tools/  # {}\n└── main.ts\n```", "3 tool modules"),
        ("`src/tools/`에는 문서 {}가 있다.", "3개"),
    ],
)
def test_a_count_that_was_true_once(sandbox, form, words):
    sandbox.commit({**TOOLS, "main.ts": "", "CLAUDE.md": form.format(words) + "\n"})
    assert sandbox.findings(RULE) == []
    [finding] = sandbox.commit({"src/tools/d.ts": "d"}).findings(RULE)
    assert (finding.subject, finding.message.endswith("`src/tools/` has 4 now")) == (words, True)


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("There are 9 tools in `src/tools/`.", "d.ts"),
        ("There are 3 tools in `src/tools/`.", "index.ts"),
        ("There are 3+ tools in `src/tools/`.", "d.ts"),
        ("There are 3 tools. See `src/tools/`.", "d.ts"),
        ("There are 3 tools in `src/tools/` and `lib/more/`.", "d.ts"),
        ("There are 3 tools in `other/place/`.", "d.ts"),
    ],
)
def test_a_count_that_stands(sandbox, text, added):
    assert marked(sandbox.commit({**TOOLS, "CLAUDE.md": text + "\n"}).commit({f"src/tools/{added}": "d"})) == []


@pytest.mark.parametrize("text", ["Keep at most 3 files in `src/tools/`.", "Retry 3 times in `src/tools/`."])
def test_a_bound_or_a_measure_is_no_count(sandbox, text):
    assert marked(sandbox.commit({"CLAUDE.md": text, **TOOLS}).commit({"src/tools/d.ts": "d"})) == []
