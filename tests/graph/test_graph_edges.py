import pytest

from doc_check.graph.build import build_graph

CONFIG = 'include = ["wiki/**"]\n[graph]\nrelations = ["parent"]\n'


def graph_of(sandbox, files):
    project = sandbox.write({".doc-check.toml": CONFIG, **files}).project()
    return build_graph(project, project.documents(project.corpus))


@pytest.mark.parametrize(
    ("text", "types"),
    [
        ("[b](b.md#top)", [("reference", "")]),
        ("[b][1]\n\n[1]: b.md", [("reference", "")]),
        ("[[b]]", [("reference", "")]),
        ("See `wiki/b.md`.", [("reference", "")]),
        ("See wiki/b.md, and [b](b.md) again.", [("reference", "")]),
        ("@b.md", [("reference", "")]),
        ("---\nparent: b.md\n---\n[b](b.md)", [("reference", ""), ("relation", "parent")]),
        ("---\nrelations:\n  cousin: [b.md]\n---", [("relation", "cousin")]),
        ("---\ncousin: b.md\n---", []),
        ("```\n[b](b.md)\n@b.md\n```", []),
        ("```sh\ncat wiki/b.md\n```", []),
        ("```\nwiki/\n├── a.md\n└── b.md\n```", []),
        ("    [b](b.md)", []),
        ("Write `[b](b.md)` or `[[b]]`, or run `cat wiki/b.md`.", []),
        ("[self](a.md) [top](#top) [gone](gone.md) [code](../app.py) [outside](../README.md)", []),
    ],
)
def test_what_makes_an_edge(sandbox, text, types):
    graph = graph_of(sandbox, {"wiki/a.md": text + "\n", "wiki/b.md": "# Top\n", "app.py": "", "README.md": "Hi\n"})
    assert graph.edges == [("wiki/a.md", "wiki/b.md", *each) for each in types]


def test_an_import_is_one_edge_and_loads_at_launch(sandbox):
    graph = graph_of(sandbox, {"CLAUDE.md": "@wiki/a.md\n", "wiki/a.md": "[b](b.md)\n", "wiki/b.md": "b\n"})
    assert [edge[:3] for edge in graph.edges] == [
        ("CLAUDE.md", "wiki/a.md", "import"),
        ("wiki/a.md", "wiki/b.md", "reference"),
    ]
    assert [node.id for node in graph.nodes if node.launch] == ["CLAUDE.md", "wiki/a.md"]


def test_a_symlink_and_its_file_are_one_node(sandbox):
    sandbox.write({"AGENTS.md": "Rules\n"})
    (sandbox.root / "CLAUDE.md").symlink_to("AGENTS.md")
    graph = graph_of(sandbox, {"wiki/a.md": "[rules](../CLAUDE.md)\n"})
    assert [(node.id, node.launch) for node in graph.nodes] == [("AGENTS.md", True), ("wiki/a.md", False)]
    assert [edge.target for edge in graph.edges] == ["AGENTS.md"]


def test_a_link_to_a_folder_reaches_its_front_page(sandbox):
    graph = graph_of(sandbox, {"wiki/a.md": "[ops](ops/)\n", "wiki/b.md": "`ops/`\n", "wiki/ops/README.md": "x\n"})
    assert [edge[:2] for edge in graph.edges] == [("wiki/a.md", "wiki/ops/README.md")]


def test_only_an_opening_heading_or_frontmatter_gives_a_title(sandbox):
    files = {"wiki/a.md": "# The *A*\n", "wiki/b.md": "---\ntitle: Bee\n---\n# B\n", "wiki/c.md": "## Keys\n\n# Late\n"}
    assert [node.title for node in graph_of(sandbox, files).nodes] == ["The A", "Bee", ""]
