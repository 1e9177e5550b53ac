import json
import re
import tempfile
import unicodedata
from fnmatch import fnmatchcase
from pathlib import Path

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from doc_check.core.errors import DocCheckError
from doc_check.files.location import Location
from doc_check.graph.build import as_record, build_graph
from doc_check.graph.html import as_html
from doc_check.graph.leaks import mentions
from doc_check.graph.public import public_graph
from doc_check.graph.shape import order_by_shape
from doc_check.project.project import Project
from support import Sandbox


def config(show=("open/**",), more=""):
    return f'[graph]\nrelations = ["parent"]\n[graph.public]\nshow = {json.dumps(list(show))}\n{more}'


def exported(files, configuration=None):
    overlay = {name: text.encode() for name, text in {**files, ".doc-check.toml": configuration or config()}.items()}
    with tempfile.TemporaryDirectory() as folder:
        project = Project.open(Location(str(Path(folder).resolve()), None), overlay=overlay)
        return public_graph(build_graph(project, project.documents(project.markdown)), project.config.graph)


def rendered(graph):
    """The page, which holds all that the other formats do."""
    return as_html(graph, as_record(graph, 10))


def ids(*arguments):
    return [node.id for node in exported(*arguments).nodes]


def test_it_is_closed_by_default():
    graph = exported({"CLAUDE.md": "# Shop\n\n@clients/acme.md\n", "clients/acme.md": "# Acme\n"}, "[graph]\n")
    assert [(node.id, node.title) for node in graph.nodes] == [("anon-1", ""), ("anon-dir-1/anon-2", "")]
    assert [edge[:3] for edge in graph.edges] == [("anon-1", "anon-dir-1/anon-2", "import")]


@pytest.mark.parametrize(
    ("show", "expected"),
    [
        (["team/acme/guide.md"], "team/acme/guide.md"),
        (["team/**/*.md"], "team/acme/guide.md"),
        (["**"], "team/acme/guide.md"),
        (["guide.md"], "anon-dir-[12]/anon-dir-[12]/guide.md"),
        (["acme/"], "anon-dir-1/acme/guide.md"),
        (["**", "!team/acme/**"], "anon-dir-[12]/anon-dir-[12]/anon-1"),
    ],
)
def test_which_names_are_kept(show, expected):
    [found] = ids({"team/acme/guide.md": "x\n"}, config(show))
    assert fnmatchcase(found, expected)


def test_a_glob_takes_back_a_folder_whose_accent_is_stored_apart():
    folder = unicodedata.normalize("NFD", "café")
    assert ids({f"{folder}/menu.md": "x\n"}, config(["**", "!café/**"])) == ["anon-dir-1/anon-1"]


def test_configured_aliases_win_over_show():
    aliases = '[graph.public.aliases]\n"open/acme/" = "client"\n"merger.md" = "plan"\n'
    files = {"open/acme/faq.md": "# Questions\n", "open/acme/merger.md": "# Takeover\n"}
    assert [node[:2] for node in exported(files, config(more=aliases)).nodes] == [
        ("open/client/faq.md", "Questions"),
        ("open/client/plan", ""),
    ]


def test_two_files_cannot_share_an_alias():
    with pytest.raises(DocCheckError, match=r"under one path.*\n  same"):
        exported({"a.md": "", "b.md": ""}, config(more='[graph.public.aliases]\n"a.md" = "same"\n"b.md" = "same"\n'))


@pytest.mark.parametrize(
    ("hidden", "title"),
    [
        ("acme-corp/x.md", "Work for ACME Corp."),
        ("acme-corp.md", "AcmeCorp's plan"),
        ("acme_corp.md", "acme%20corp"),
        ("acme.md", "&amp;#97;cme"),
        ("acme.md", "Ａｃｍｅ"),
        ("acme.md", "Ac\u200bmé"),
        ("acme.md", "exacmeployees"),
        (".acme/x.md", "Acme"),
        ("ibm.md", "The IBM deal"),
        ("a.md", "See a.md"),
        ("삼성.md", unicodedata.normalize("NFD", "삼성과의 계약")),
        ("林.md", "小林さん"),
        ("🦄.md", "Project 🦄"),
    ],
)
def test_a_hidden_name_in_a_shown_title_is_refused(hidden, title):
    with pytest.raises(DocCheckError, match=r"the title of open/page\.md holds"):
        exported({hidden: "x\n", "open/page.md": f"# {title}\n"})


@pytest.mark.parametrize(
    ("files", "more", "place"),
    [
        ({"open/acme-faq.md": ""}, "", "the public name of open/acme-faq.md"),
        ({"open/a.md": "# Why blue falcon", "b.md": "# Blue Falcon"}, "", "the title of open/a.md"),
        ({"b.md": ""}, '[graph.public.aliases]\n"b.md" = "not-acme"', "the public name of b.md"),
        ({"open/a.md": ""}, '[graph.standalone]\n"kept for Acme" = ["open/**"]', "the reason `kept for Acme`"),
        ({"parent.md": "---\nparent: acme.md\n---\n"}, "", "the relation `parent`"),
    ],
)
def test_every_other_place_is_searched_too(files, more, place):
    with pytest.raises(DocCheckError, match=place):
        exported({"acme.md": "x\n", **files}, config(more=more))


@pytest.mark.parametrize(
    ("hidden", "title"),
    [(".claude/README.md", "Claude's readme"), ("api.md", "Rapid"), ("heart.md", "The art"), ("x/page.md", "Page")],
)
def test_chance_and_convention_are_no_leak(hidden, title):
    assert exported({hidden: "# Overview\n", "open/page.md": f"# {title} overview\n"}).nodes[-1].id == "open/page.md"


@pytest.mark.parametrize(
    ("name", "text", "is_found"),
    [
        ("acme", "exacmes", True),
        ("acm", "exacmes", False),
        ("heartbit", "the art bit", True),
        ("heartbi", "the art bit", False),
    ],
)
def test_the_longer_a_name_is_the_more_loosely_it_is_looked_for(name, text, is_found):
    assert any(mentions([name], {"place": text})) == is_found


def test_a_name_can_be_allowed():
    files = {"test.md": "x\n", "open/a.md": "# How to test\n"}
    assert ids(files, config(more='allow = ["Test"]')) == ["anon-1", "open/a.md"]


@pytest.mark.parametrize(
    ("globs", "missing"),
    [
        (["open/*"], ["open/README.md", "open/kim"]),
        (["open/*/"], ["open/kim"]),
        (["open/*", "!open/README.md"], ["open/kim"]),
        (["open/*/", "open/*/*/"], ["open/acme/lee", "open/kim"]),
        (["open/acme/**"], ["open/acme/lee", "open/acme/lee/a.md"]),
    ],
)
def test_a_match_of_must_alias_with_no_alias_stops_the_export(globs, missing):
    files = dict.fromkeys(["open/README.md", "open/acme/lee/a.md", "open/kim/b.md"], "x\n")
    more = f'must-alias = {json.dumps(globs)}\n[graph.public.aliases]\n"open/acme" = "client"\n'
    with pytest.raises(DocCheckError, match="must-alias") as raised:
        exported(files, config(more=more))
    assert [line.strip() for line in str(raised.value).splitlines()[1:-1]] == missing
    more += "".join(f'"{path}" = "n{number}"\n' for number, path in enumerate(missing))
    assert len(exported(files, config(more=more)).nodes) == 3


def test_no_date_length_or_name_of_the_project_is_exported(tmp_path):
    def export(name, day, lines):
        text = f"---\ndate: {day}\n---\n" + "x\n" * lines
        project = Sandbox(tmp_path / name).commit({".doc-check.toml": config(), "open/a.md": text, "b.md": text})
        return project.run("doc-check", "graph", "--all", "--public", "--format", "html").stdout

    page = export("falcon", "2024-01-02", 5)
    assert '"date":null,"committed":null,"lines":null' in page
    assert not re.search(r"falcon|\d{4}-\d\d-\d\d", page)
    assert page == export("heron", "2025-03-04", 50)


def test_a_refused_export_writes_nothing(sandbox):
    sandbox.write({".doc-check.toml": config(), "acme.md": "x\n", "open/a.md": "# Acme\n"})
    before = sandbox.snapshot()
    for options in [], ["--output", "graph.html"]:
        done = sandbox.run("doc-check", "graph", "--all", "--public", *options)
        assert (done.returncode, done.stdout) == (2, "")
        assert "open/a.md" in done.stderr
    assert sandbox.snapshot() == before


QUICK = settings(max_examples=30, phases=[Phase.generate])  # shrinking a failure takes minutes
# Every secret word starts with a mark that occurs nowhere else, so that one search finds any of them.
MARK = "zq"
SECRETS = st.lists(
    st.text("abcxyzé한", min_size=2, max_size=5).map(MARK.__add__), min_size=24, max_size=24, unique=True
)
NOTES = st.lists(
    st.tuples(
        st.sampled_from(["open", "open/{0}", "{1}", "{1}/{2}", "{3}"]),
        st.lists(st.tuples(st.sampled_from(["body", "parent", "{4}"]), st.integers(0, 7)), max_size=3),
    ),
    min_size=1,
    max_size=8,
)


def project_of(notes, secrets, slip=""):
    """Notes directly in `open` are shown. Names, titles, bodies, relations and reasons are otherwise all secret."""
    names = [f"open/page{n}.md" if at == "open" else f"{at}/{{{8 + n}}}.md" for n, (at, _) in enumerate(notes)]
    files = {}
    for n, (folder, links) in enumerate(notes):
        title = f"Page {slip}" if folder == "open" else f"{{{16 + n}}}"
        targets = [(kind, names[target % len(names)]) for kind, target in links]
        relations = "".join(f"  {kind}: /{target}\n" for kind, target in targets if kind != "body")
        body = "".join(f"[{{5}}](/{target}#{{5}})\n" for kind, target in targets if kind == "body")
        files[names[n]] = f"---\ntags: {{6}}\nrelations:\n{relations}---\n# {title}\n\n{{5}}\n\n## {{6}}\n\n{body}"
    configuration = config(["open/*.md"], '[graph.standalone]\n"{7}" = ["/{1}/**"]\n')
    files = {name.format(*secrets): text.format(*secrets) for name, text in files.items()}
    return files, configuration.format(*secrets)


@QUICK
@given(NOTES, SECRETS, st.sampled_from([None, str.lower, str.upper, str.title]))
def test_no_hidden_name_or_body_text_reaches_an_export(notes, secrets, spell):
    hidden = [n for n, (folder, _) in enumerate(notes) if folder != "open"]
    if spell and 0 < len(hidden) < len(notes):
        with pytest.raises(DocCheckError, match="hidden name"):
            exported(*project_of(notes, secrets, slip=spell(secrets[8 + hidden[0]])))
    else:
        graph = exported(*project_of(notes, secrets))
        assert len(graph.nodes) == len(notes)
        assert MARK not in re.sub(r"'sha256-\S+'", "", rendered(graph)).lower()


@QUICK
@given(NOTES, SECRETS, SECRETS)
def test_other_secrets_give_the_same_export(notes, secrets, others):
    """So no hashing or sorting of guesses can tell which secrets were the real ones."""
    assert exported(*project_of(notes, secrets)) == exported(*project_of(notes, others))


@given(st.lists(st.integers(0, 40), max_size=30), st.randoms())
def test_a_tree_is_numbered_alike_whatever_the_names(picks, chance):
    def numbered(names):
        arcs = [(names[n + 1], names[pick % (n + 1)], "") for n, pick in enumerate(picks)]
        order = order_by_shape(dict.fromkeys(names, ""), arcs, str.encode)
        assert sorted(order) == sorted(names)
        return sorted((order.index(source), order.index(target)) for source, target, _ in arcs)

    names = [str(n) for n in range(len(picks) + 1)]
    assert numbered(names) == numbered(chance.sample(names, len(names)))


@pytest.mark.parametrize("files", [{"open/acme-faq.md": "x\n"}, {"acme.md": "x" * 60_000}], ids=["leak", "unreadable"])
def test_a_refusal_puts_no_hidden_name_in_a_ci_log(sandbox, files):
    sandbox.write({".doc-check.toml": config(), "acme.md": "x\n", **files})
    at_home, in_ci = (sandbox.run("doc-check", "graph", "--all", "--public", env=env) for env in ({}, {"CI": "true"}))
    assert (at_home.returncode, "acme" in at_home.stderr) == (2, True)
    assert (in_ci.returncode, "acme" in in_ci.stderr) == (2, False)
