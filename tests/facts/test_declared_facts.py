import pytest

RULE, CONFIG = "stale-fact", ".doc-check.toml"
TOOLS = {CONFIG: '[[fact]]\nsays = "{} tools"\ncount = "src/*.ts"\n', "src/a.ts": "", "src/b.ts": "", "src/c.md": ""}


def value(says, source, text):
    return {CONFIG: f'[[fact]]\nsays = "{says}"\nvalue = "{source}"\n', source.partition("#")[0]: text}


def test_every_live_mention_is_an_error_with_a_fix(sandbox):
    files = dict.fromkeys(["CLAUDE.md", ".claude/commands/a.md", ".claude/session/a.md"], "It has 19 tools.\n")
    sandbox.write({**TOOLS, **files})
    assert sandbox.spots(RULE) == [".claude/commands/a.md:1:8 error", "CLAUDE.md:1:8 error"]
    assert sandbox.findings(RULE)[0].message == "this says 19, but `src/*.ts` gives 2"
    assert sandbox.fixes() == dict.fromkeys(["CLAUDE.md", ".claude/commands/a.md"], "It has 2 tools.\n")


@pytest.mark.parametrize(
    ("files", "form", "old", "new"),
    [
        (TOOLS, "All **{}**\nTools.", "19", "2"),
        (TOOLS, "```\n# {} tools\n```", "1,900", "2"),
        (value("{} rows", "a.json#n", '{"n": 12345}'), "{} rows", "1,900", "12,345"),
        (value("port {}", "a.toml#server.port", "[server]\nport = 8080\n"), "On port `{}`.", "3000", "8080"),
        (value("Port: {}", "a.toml#port", "port = 8080\n"), "**Port**: {}", "3000", "8080"),
        (value("Python {}", "a.yml#jobs.0.python", "jobs:\n  - python: 3.10\n"), "We use Python {}.", "3.9", "3.10"),
        (value("v{}", "a.json#a.b.c", '{"a.b": {"c": "1.4.0"}}'), "This is v{}, not dev1.", "1.3.2", "1.4.0"),
        (value("backend is {}", "a.json#b", '{"b": "dev"}'), "The backend is {}.", "dev-2", "dev"),
        (value("backend is {}", "a.json#b", '{"b": "my dev"}'), "The backend is `{}`.", "old one", "my dev"),
        (value("cache is {}", "a.json#b", '{"b": true}'), "The cache is {}.", "false", "true"),
        (value("포트 {}", "a.json#b", '{"b": 80}'), "포트 {}을 쓴다.", "3000", "80"),
        (value("{}個のツール", "a.json#b", '{"b": 8}'), "全部で{}個のツール。", "19", "8"),
    ],
)
def test_the_fix(sandbox, files, form, old, new):
    assert sandbox.write({**files, "CLAUDE.md": form.format(old)}).fixes() == {"CLAUDE.md": form.format(new)}
    assert sandbox.write({"CLAUDE.md": form.format(new)}).spots() == []


@pytest.mark.parametrize("text", ["Use 3-5 tools.", "The 19 toolsets.", "Both v19 tools.", "Some tools.", "1.5 tools"])
def test_what_is_no_mention(sandbox, text):
    sandbox.write({**TOOLS, "CLAUDE.md": text})
    assert sandbox.spots() == [f"{CONFIG}:2:9 idle-config warning"]


def test_a_shorter_version_is_true(sandbox):
    assert sandbox.write({**value("Go {}", "a.json#v", '{"v": "1.23.4"}'), "CLAUDE.md": "Go 1.23\n"}).spots() == []


@pytest.mark.parametrize("text", ["We had 19 tools.", "~~19 tools~~", "## Changelog\n\n- 19 tools"])
def test_a_mention_of_the_past_is_not_rewritten(sandbox, text):
    (finding,) = sandbox.write({**TOOLS, "CLAUDE.md": text}).findings(RULE)
    assert (finding.severity, finding.edits) == ("warning", ())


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
    (finding,) = sandbox.write({**value("port {}", source, text), "CLAUDE.md": "port 1\n"}).findings()
    assert (finding.path, finding.span.line, finding.severity) == (CONFIG, 2, "error")
    assert f"`{source.partition('#')[0]}`: {cause}" in finding.message


def test_a_declared_fact_is_not_guessed_at_as_well(sandbox):
    files = value("Node {}", "package.json#volta.node", '{"volta": {"node": "22.1.0"}}')
    assert sandbox.write({**files, "CLAUDE.md": "Node 18.2.0\n"}).spots(RULE) == ["CLAUDE.md:1:6 error"]
