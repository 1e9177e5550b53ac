import json

import pytest

from doc_check.facts.ranges import number, parse_range, series

RULE = "stale-fact"


def package(**fields):
    return {"package.json": json.dumps(fields)}


def needs(**ranges):
    return package(dependencies=ranges)


def marked(sandbox, files, text):
    return [each.subject for each in sandbox.write({**files, "CLAUDE.md": text + "\n"}).findings(RULE)]


NODE = package(engines={"node": ">=20"})
REACT = needs(react="^18.3.1")
PYTHON = {
    "pyproject.toml": '[project]\nrequires-python = ">=3.11"\ndependencies = ["Django[argon2]>=5.0,<6; os_name"]\n'
}
GO = {"go.mod": "module a\n\ngo 1.23.4\n\nrequire (\n\tgithub.com/gin-gonic/gin v1.10.0\n)\n"}
RUST = {
    "Cargo.toml": '[package]\nedition = "2021"\nrust-version = "1.80"\n[dependencies]\naxum = { version = "0.8" }\n'
}


def test_a_version_names_its_manifest(sandbox):
    (finding,) = sandbox.write({**PYTHON, "CLAUDE.md": "Requires Python 3.9+.\n"}).findings(RULE)
    assert (finding.span, finding.severity, finding.edits) == ((1, 10, 1, 21), "warning", ())
    assert finding.message == 'this says "Python 3.9+", but `pyproject.toml` has `>=3.11`'
    assert [(each.path, each.span) for each in finding.related] == [("pyproject.toml", (2, 20, 2, 26))]


@pytest.mark.parametrize(
    ("files", "form", "words"),
    [
        (package(packageManager="pnpm@10.1.0+sha512.ab"), "We use {}.", "pnpm@8.6.0"),
        (package(packageManager="pnpm@10.1.0"), "Use {} here.", "pnpm 8"),
        (NODE, "Runs on {} or later.", "Node.js 18"),
        (NODE, "- **{}", "Node**: >= 18.0.0"),
        (NODE, "| Tool | Version |\n|---|---|\n| {} |", "Node | 18.x"),
        (NODE, "{} 이상이 필요하다.", "Node 18"),
        (NODE, "{}以上が必要です。", "Node.js 18"),
        (NODE, "需要{}及以上版本。", "Node.js 18"),
        ({".nvmrc": "v22.3.0\n"}, "We develop on {}.", "Node v20"),
        ({**NODE, ".nvmrc": "22\n"}, "Use {} (see `.nvmrc`).", "Node 20"),
        ({**NODE, ".nvmrc": "22\n"}, "Needs {}.", "Node 18+"),
        ({".tool-versions": "nodejs 22.1.0\nruby 3.4\n"}, "Ruby 3.1 and {}.", "Node 20"),
        ({"mise.toml": '[tools]\npython = "3.13"\nruby = "3"\n'}, "Built with {}.", "Python 3.11"),
        (REACT, "The app uses {} and Vite.", "React 17"),
        (REACT, "Built with {}.", "React 20"),
        (REACT, "Built with {}.", "React v21"),
        (REACT, "```\n├── web/  # {} client\n```", "React 17"),
        (needs(next="15.1.0"), "A {} app.", "Next.js 14"),
        (needs(tailwindcss="~4.1"), "Styles: Tailwind {}", "CSS v3"),
        (needs(**{"@scope/kit": "2.x"}), "Built on `{}`.", "@scope/kit@1.4"),
        ({"web/package.json": needs(vue="^3.4")["package.json"]}, "The client is {}.", "Vue 2"),
        ({**needs(vue="catalog:"), "pnpm-workspace.yaml": "catalog:\n  vue: ^3.4\n"}, "The client is {}.", "Vue 2"),
        (PYTHON, "The backend is {}.", "Django 4.2"),
        (PYTHON, "Minimum {}", "Python version: 3.10"),
        ({"pyproject.toml": '[tool.poetry.dependencies]\npython = "^3.12"\n'}, "Needs {}.", "Python 3.10+"),
        ({"setup.py": 'setup(python_requires=">=3.10")'}, "Needs {}.", "Python >= 3.8"),
        ({".python-version": "3.12.1\n"}, "We use {}.", "Python 3.1"),
        ({"requirements/base.txt": "# web\nflask==3.0.2  # pinned\n"}, "A {} app.", "Flask 2.3"),
        ({"Pipfile": '[requires]\npython_version = "3.12"\n'}, "We use {}.", "Python 3.9"),
        (GO, "Written in {}.", "Go 1.21"),
        (GO, "Routing is {}.", "Gin v1.9"),
        (RUST, "{}", "MSRV: 1.70"),
        (RUST, "We use {} edition.", "Rust 2018"),
        (RUST, "The server is {}.", "Axum 0.7"),
        ({"rust-toolchain.toml": '[toolchain]\nchannel = "1.85.0"\n'}, "Builds with {}.", "Rust 1.75"),
    ],
)
def test_a_version_that_the_manifest_contradicts(sandbox, files, form, words):
    assert marked(sandbox, files, form.format(words)) == [words]


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (NODE, "Node 20 or later. We develop on Node 22. Node 24+ is best."),
        ({".nvmrc": "22\n"}, "Needs Node 18+."),
        ({".nvmrc": "lts/iron\n"}, "We use Node 18."),
        (package(engines={"node": "^18 || >=20"}), "We use Node 18."),
        (REACT, "React 18, or to be exact React 18.3. React 16+ works."),
        (REACT, "We left React 16 behind."),
        (REACT, "Built with React 21."),
        (REACT, "Servers: API :3001, React :5173"),
        (REACT, "Built with React (12 components)."),
        (REACT, "| Part | Size |\n|---|---|\n| React | 12 unit tests |"),
        (REACT, "## Session of 2026-03-01\n\nBuilt with React 16."),
        (REACT, "We migrated from React 16."),
        (REACT, "Do not use React 19."),
        (REACT, "We will move to React 19."),
        (REACT, "React 19 adds actions."),
        (REACT, "React 16 is not supported."),
        (REACT, "## Changelog\n\n- React 16"),
        (REACT, "Example: `Built with React 16.`"),
        (REACT, "## Roadmap\n\n- React 19"),
        (REACT, 'Write a title such as "React 16".'),
        (REACT, "```sh\nnpm add react@16\n```"),
        (REACT, "## React (v0.4)"),
        (REACT, "React 16은 더 이상 쓰지 않는다."),
        ({**REACT, "old/package.json": needs(react="16")["package.json"]}, "React 16"),
        ({"examples/a/package.json": REACT["package.json"]}, "React 16"),
        (needs(next="15.1.0", redis="^4"), "Do the next 3 tasks. Next 3 steps. Redis 7."),
        (PYTHON, "Python 3. Python 3.12. Python 3.9-3.12. CI also runs Python 3.9."),
        (PYTHON, "Unions have worked since Python 3.10."),
        (GO, "Time it with `b.Loop()` (Go 1.21+)."),
        (GO, "## Go 1.21: loops"),
        (GO, "- `min` with Go 1.20\n- `clear` with Go 1.21\n- ranges with Go 1.22"),
        (needs(vue="^3", **{"@auth0/auth0-vue": "^2"}), "Auth0 Vue 2.x"),
        (GO, "Go 1.23, or Go 1.24. Go 2 levels up."),
        (RUST, "Rust 2021 and Rust 1.80+, with Axum 0.8.4."),
        ({"package.json": "{", "Cargo.toml": "[", "pnpm-workspace.yaml": "catalog: ["}, "Node 1 and Rust 1.1"),
        ({"package.json": '{"engines": ["node"], "dependencies": {"react": 1}}'}, "Node 1 and React 2"),
    ],
)
def test_a_version_that_stands(sandbox, files, text):
    assert marked(sandbox, files, text) == []


def test_a_nested_file_is_held_to_its_own_package(sandbox):
    files = {**REACT, "old/package.json": needs(react="16")["package.json"], "old/CLAUDE.md": "React 18\n"}
    assert sandbox.write(files).spots(RULE) == ["old/CLAUDE.md:1:1 warning"]


def test_two_releases_of_a_language_are_still_claims(sandbox):
    assert marked(sandbox, GO, "- Build with Go 1.20\n- Test with Go 1.21") == ["Go 1.20", "Go 1.21"]


def test_a_note_beside_a_script_tells_what_that_script_needs(sandbox):
    files = {".claude/tool/run.py": "", ".claude/tool/README.md": "Python 3.8+\n", ".claude/a.md": "Python 3.8+\n"}
    assert sandbox.write({**PYTHON, **files}).spots(RULE) == [".claude/a.md:1:1 warning"]


def test_history_and_skills_state_nothing_of_this_project(sandbox):
    files = dict.fromkeys([".claude/session/a.md", ".claude/skills/a/SKILL.md"], "React 16\n")
    assert sandbox.write({**REACT, **files}).spots(RULE) == []


@pytest.mark.parametrize(("mentions", "findings"), [(3, 3), (4, 1)])
def test_many_mentions_are_one_finding(sandbox, mentions, findings):
    assert len(marked(sandbox, REACT, "- React 16\n" * mentions)) == findings


@pytest.mark.parametrize(
    ("text", "inside", "outside"),
    [
        ("^1.2.3", "1.9", "2"),
        ("^0.2.3", "0.2", "0.3"),
        ("~1.2.3", "1.2.9", "1.3"),
        ("~=3.11", "3.14", "4"),
        ("~=3.11.2", "3.11", "3.12"),
        (">=1.2, <1.5", "1.4", "1.5"),
        ("<=2.1", "2.1.7", "2.2"),
        ("1.2 - 1.4", "1.4.1", "1.5"),
        ("==3.*", "3.2", "4"),
        (">3,!=3.1", "3.2", "2"),
        ("2.0.0-rc.1", "2", "1"),
    ],
)
def test_ranges(text, inside, outside):
    (admitted,) = parse_range(text)
    assert admitted.overlaps(series(number(inside)))
    assert not admitted.overlaps(series(number(outside)))


YARN, PNPM = {"package.json": "{}", "yarn.lock": "#\n"}, {"yarn.lock": None, "pnpm-lock.yaml": "a: 9\n"}


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Set up with `yarn install`.", ["yarn install"]),
        ("```sh\nyarn\nyarn test\n```", ["yarn"]),
        ("- `yarn dev`\n- `yarn add left-pad`", ["yarn dev", "yarn add"]),
        ("Never use `yarn add`.", []),
        ("Use `pnpm install`, which took the place of `yarn install`.", []),
        ("`yarn install` fails here.", []),
        ("Run `yarn global add serve`, `npm run build` and `pnpm install`.", []),
    ],
)
def test_a_package_manager_that_was_left(sandbox, text, found):
    sandbox.commit(YARN).commit(PNPM)
    assert marked(sandbox, {}, text) == found


def test_a_package_manager_that_a_part_still_uses(sandbox):
    sandbox.commit(YARN).commit(PNPM)
    assert marked(sandbox, {"site/yarn.lock": ""}, "Run `yarn install`.") == []


def test_a_pinned_package_manager_needs_no_history(sandbox):
    files = package(packageManager="pnpm@10.1.0")
    assert marked(sandbox, files, "Run `npm ci`. Then `npm run a`. Users run `npm install ours`.") == ["npm ci"]
    assert "uses pnpm now" in sandbox.findings(RULE)[0].message


def test_python_has_package_managers_too(sandbox):
    sandbox.commit({"poetry.lock": "a\n"}).commit({"poetry.lock": None, "uv.lock": "b\n"})
    assert marked(sandbox, {}, "Run `poetry run pytest`.") == ["poetry run"]


TOOLS = {f"src/tools/{name}.ts": name for name in "abc"}


@pytest.mark.parametrize(
    ("form", "words"),
    [
        ("There are {} in `src/tools/`.", "3 tools"),
        ("`src/tools/` holds {}.", "three TypeScript files"),
        ("The {} are `src/tools/*.ts`.", "3 tools"),
        ("| Folder | Holds |\n|---|---|\n| `src/tools/` | {} |", "3 tools"),
        ("```\nsrc/\n├── tools/  # {}\n└── main.ts\n```", "3 tool modules"),
        ("`src/tools/`에는 {}가 있다.", "문서 3개"),
        ("`src/tools/` には{}がある。", "3個のツール"),
        ("`src/tools/` 下有 {}。", "3 个工具"),
    ],
)
def test_a_count_that_was_true_once(sandbox, form, words):
    sandbox.commit({**TOOLS, "src/main.ts": "", "CLAUDE.md": form.format(words) + "\n"})
    assert sandbox.findings(RULE) == []
    (finding,) = sandbox.commit({"src/tools/d.ts": "d"}).findings(RULE)
    assert finding.message == f'"{words}" was true when it was written, but `src/tools/` has 4 now'


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("There are 9 tools in `src/tools/`.", "d.ts"),
        ("There are 3 tools in `src/tools/`.", "index.ts"),
        ("There are at least 3 tools in `src/tools/`.", "d.ts"),
        ("There are 3+ tools in `src/tools/`.", "d.ts"),
        ("There were 3 tools in `src/tools/`.", "d.ts"),
        ("Wait 3 seconds for `src/tools/`.", "d.ts"),
        ("There are 3 tools. See `src/tools/`.", "d.ts"),
    ],
)
def test_a_count_that_stands(sandbox, text, added):
    sandbox.commit({**TOOLS, "CLAUDE.md": text + "\n"}).commit({f"src/tools/{added}": "d"})
    assert sandbox.findings(RULE) == []


def test_subfolders_are_counted_too(sandbox):
    packages = {f"packages/{name}/{file}": "" for name in "abc" for file in ("a.js", "b.js")}
    sandbox.commit({**packages, "CLAUDE.md": "`packages/` has 3 packages.\n"}).write({"packages/d/a.js": ""})
    assert sandbox.spots(RULE) == ["CLAUDE.md:1:17 warning"]


@pytest.mark.parametrize("counted", ["16言語対応", "16种语言", "16개 언어"])
def test_a_count_after_a_package_is_no_version(sandbox, counted):
    assert marked(sandbox, needs(i18next="^13.3.1"), f"i18next（{counted}）") == []


@pytest.mark.parametrize(
    ("root", "title", "found"), [(RUST, "Setup", []), (RUST, "Book", ["Python 3.8+"]), ({}, "Setup", ["Python 3.8+"])]
)
def test_a_side_project_pins_its_language_only_where_it_is_named(sandbox, root, title, found):
    files = {**root, "book/pyproject.toml": PYTHON["pyproject.toml"]}
    assert marked(sandbox, files, f"## {title}\n\nRequires Python 3.8+.") == found


@pytest.mark.parametrize(("added", "count"), [("notes.json", 0), ("settings.ci.json", 1)])
def test_the_noun_may_pick_some_of_the_files(sandbox, added, count):
    files = {f"conf/settings.{name}.json": "" for name in ("dev", "live", "demo")}
    sandbox.commit({"CLAUDE.md": "There are 3 settings in `conf/`.\n", **files})
    assert len(sandbox.commit({f"conf/{added}": ""}).findings(RULE)) == count


@pytest.mark.parametrize(("required", "spots"), [("v0.0.0", 0), ("v0.9.0", 1)])
def test_a_go_module_with_a_placeholder_has_no_version(sandbox, required, spots):
    manifest = f"module a\n\nrequire github.com/gin-gonic/gin {required}\n"
    sandbox.write({"CLAUDE.md": "We use Gin 0.8.1.\n", "go.mod": manifest})
    assert len(sandbox.spots("stale-fact")) == spots
