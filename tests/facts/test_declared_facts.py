import pytest

from support import Sandbox

RULE, CONFIG = "stale-fact", ".doc-check.toml"
TOOLS = {CONFIG: '[[fact]]\nsays = "{} tools"\ncount = "src/*.ts"\n', "src/a.ts": "", "src/b.ts": "", "src/c.md": ""}


def value(says, source, text):
    return {CONFIG: f'[[fact]]\nsays = "{says}"\nvalue = "{source}"\n', source.partition("#")[0]: text}


PORT = value("port {}", "a.json#port", '{"port": 3000}')


def test_a_mention_that_equalled_its_source_is_an_error_with_a_fix(sandbox):
    files = dict.fromkeys(["CLAUDE.md", ".claude/commands/a.md", ".claude/session/a.md"], "It has 2 tools.\n")
    sandbox.commit({**TOOLS, **files}).write({"src/d.ts": ""})
    assert sandbox.spots(RULE) == [".claude/commands/a.md:1:8 error", "CLAUDE.md:1:8 error"]
    assert (
        sandbox.findings(RULE)[0].message == "this says 2, but `src/*.ts` gives 3; it changed in the uncommitted change"
    )
    assert sandbox.fixes() == dict.fromkeys(["CLAUDE.md", ".claude/commands/a.md"], "It has 3 tools.\n")


@pytest.mark.parametrize(
    "text", ["Use port 3000, and port 5432 for the database.", "Run `psql --port 5432`.", "## Port 5432"]
)
def test_any_other_match_is_a_warning_with_no_fix(sandbox, text):
    [finding] = sandbox.commit({**PORT, "CLAUDE.md": text}).findings(RULE)
    assert (finding.subject, finding.severity, finding.edits) == ("5432", "warning", ())


@pytest.mark.parametrize(
    ("first", "severity"), [({"a": ""}, "error"), ({"CLAUDE.md": "It uses port 80.\n"}, "warning"), (PORT, "warning")]
)
def test_a_match_that_never_held_is_an_error_only_if_it_came_with_the_fact(sandbox, first, severity):
    sandbox.commit(first).commit({**PORT, "CLAUDE.md": "It uses port 80.\n"})
    assert [finding.severity for finding in sandbox.findings(RULE)] == [severity]


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("## Phase 2 tools\n\nIt has 2 tools.\n", "## Phase 2 tools\n\nIt has 3 tools.\n"),
        ("Call at most 2 tools.\n", None),
        ("It has 2 tools. Phase 2 tools come later.\n", None),
    ],
)
def test_a_small_number_may_have_equalled_the_source_by_chance(sandbox, text, fixed):
    sandbox.commit({**TOOLS, "CLAUDE.md": text}).commit({"src/d.ts": ""})
    assert (sandbox.fixes().get("CLAUDE.md"), sandbox.findings(RULE)[0].severity) == (fixed, "warning")


@pytest.mark.parametrize(("code", "fixed"), [("", "Use port 81: `--port 81`.\n"), ("grafana: 3000\n", None)])
def test_a_figure_that_the_code_still_has_may_be_of_something_else(sandbox, code, fixed):
    sandbox.commit({**PORT, "CLAUDE.md": "Use port 3000: `--port 3000`.\n", "b.yml": code})
    assert sandbox.commit({"a.json": '{"port": 81}'}).fixes().get("CLAUDE.md") == fixed


@pytest.mark.parametrize(
    ("files", "cause"),
    [({".gitignore": "a.json\n"}, "does not track"), ({".gitattributes": "a.json filter=crypt\n"}, "a filter")],
)
def test_a_private_source_is_not_read(sandbox, files, cause):
    [finding] = sandbox.commit({**PORT, **files, "CLAUDE.md": "It uses port 80.\n"}).findings(RULE)
    assert (finding.path, cause in finding.message, sandbox.fixes()) == (CONFIG, True, {})


def test_an_ignored_source_is_not_read_outside_git_either(tmp_path):
    plain = Sandbox(tmp_path / "plain", git=False).write({**PORT, "CLAUDE.md": "It uses port 80.\n"})
    assert plain.fixes() == {"CLAUDE.md": "It uses port 3000.\n"}
    assert plain.write({".gitignore": "a.json\n"}).fixes() == {}


def test_a_value_is_copied_only_once_it_is_staged(sandbox):
    sandbox.commit({**PORT, "CLAUDE.md": "It uses port 3000.\n"}).write({"a.json": '{"port": 81}'})
    assert (sandbox.spots(RULE), sandbox.fixes()) == (["CLAUDE.md:1:14 error"], {})
    sandbox.git("add", "a.json")
    assert sandbox.fixes() == {"CLAUDE.md": "It uses port 81.\n"}


def test_a_source_that_a_sparse_checkout_leaves_out_is_read_from_git(sandbox):
    sandbox.commit({**value("port {}", "conf/a.json#port", '{"port": 80}'), "CLAUDE.md": "It uses port 80.\n"})
    sandbox.git("sparse-checkout", "set", "web")
    assert sandbox.spots() == []


def test_a_value_of_several_words_has_no_certain_end(sandbox):
    sandbox.commit({**value("backend is {}", "a.json#b", '{"b": "my dev"}'), "CLAUDE.md": "The backend is old one."})
    assert (sandbox.spots(RULE), sandbox.fixes()) == (["CLAUDE.md:1:16 warning"], {})


@pytest.mark.parametrize(
    ("files", "form", "old", "new"),
    [
        (TOOLS, "All **{}**\nTools.", "19", "2"),
        (value("{} rows", "a.json#n", '{"n": 12345}'), "{} rows", "1,900", "12,345"),
        (value("port {}", "a.toml#server.port", "[server]\nport = 8080\n"), "On port **{}**.", "3000", "8080"),
        (value("Port: {}", "a.toml#port", "port = 8080\n"), "**Port**: {}", "3000", "8080"),
        (value("Python {}", "a.yml#jobs.0.python", "jobs:\n  - python: 3.10\n"), "We use Python {}.", "3.9", "3.10"),
        (value("v{}", "a.json#a.b.c", '{"a.b": {"c": "1.4.0"}}'), "This is v{}, not dev1.", "1.3.2", "1.4.0"),
        (value("backend is {}", "a.json#b", '{"b": "dev"}'), "The backend is {}.", "dev-2", "dev"),
        (value("backend is {}", "a.json#b", '{"b": "my dev"}'), "The backend is **{}**.", "old one", "my dev"),
        (value("cache is {}", "a.json#b", '{"b": true}'), "The cache is {}.", "false", "true"),
        (value("포트 {}", "a.json#b", '{"b": 80}'), "포트 {}을 쓴다.", "3000", "80"),
        (value("{}個のツール", "a.json#b", '{"b": 8}'), "全部で{}個のツール。", "19", "8"),
    ],
)
def test_the_fix(sandbox, files, form, old, new):
    assert sandbox.commit({**files, "CLAUDE.md": form.format(old)}).fixes() == {"CLAUDE.md": form.format(new)}
    assert sandbox.write({"CLAUDE.md": form.format(new)}).spots() == []


@pytest.mark.parametrize("text", ["Use 3-5 tools.", "The 19 toolsets.", "Both v19 tools.", "Some tools.", "1.5 tools"])
def test_what_is_no_mention(sandbox, text):
    sandbox.write({**TOOLS, "CLAUDE.md": text})
    assert sandbox.spots() == [f"{CONFIG}:2:9 idle-config warning"]


def test_a_shorter_version_is_true(sandbox):
    assert sandbox.commit({**value("Go {}", "a.json#v", '{"v": "1.23.4"}'), "CLAUDE.md": "Go 1.23\n"}).spots() == []


def test_only_a_history_file_mentions_it(sandbox):
    sandbox.write({**TOOLS, "CLAUDE.md": "# P\n", ".claude/session/a.md": "2 tools\n"})
    assert sandbox.spots("idle-config") == [f"{CONFIG}:2:9 warning"]


def test_a_glob_that_matches_nothing_does_not_make_the_count_zero(sandbox):
    sandbox.write({CONFIG: TOOLS[CONFIG], "CLAUDE.md": "19 tools\n"})
    assert sandbox.spots() == [f"{CONFIG}:3:10 idle-config warning"]


@pytest.mark.parametrize(
    ("source", "text", "cause"),
    [
        ("a.json#b", "{}", "it has no `b`"),
        ("a.json#b.c", '{"b": 1}', "it has no `b.c`"),
        ("a.json#b", '{"b": [1]}', "`b` is not one number or one line of text"),
        ("a.json#b", "{", "it is not valid JSON"),
        ("a.yaml#b", "b: [", "it is not valid YAML"),
        ("a.ini#b", "b=1", "only TOML, JSON and YAML files can be read"),
    ],
)
def test_a_value_that_cannot_be_read_is_an_error(sandbox, source, text, cause):
    (finding,) = sandbox.commit({**value("port {}", source, text), "CLAUDE.md": "port 1\n"}).findings()
    assert (finding.path, finding.span.line, finding.severity) == (CONFIG, 2, "error")
    assert f"`{source.partition('#')[0]}`: {cause}" in finding.message


def test_a_declared_fact_is_not_guessed_at_as_well(sandbox):
    files = value("Node {}", "package.json#volta.node", '{"volta": {"node": "22.1.0"}}')
    assert sandbox.commit({**files, "CLAUDE.md": "Node 18.2.0\n"}).spots(RULE) == ["CLAUDE.md:1:6 error"]
