import math
import os
import shutil
from itertools import combinations

import pytest
from playwright.sync_api import expect, sync_playwright

from doc_check.cli.graph import main
from doc_check.graph.folders import colour_groups
from doc_check.graph.layout import lay_out
from doc_check.graph.model import Edge, Graph, Node
from graph.sample_wiki import sample_wiki

HOSTILE = "</script><b>bold</b><!--<script>$graph"
FILES = {
    "wiki/<img src=x>.md": f"---\ntitle: '{HOSTILE}'\nparent: glossary.md\n---\n[bills](billing/billing.md)\n",
    "wiki/__proto__/constructor.md": "[odd](../%3Cimg%20src=x%3E.md)\n",
}
QUIET = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("there is no `chromium` on PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=QUIET)


@pytest.fixture
def open_page(browser, sandbox, monkeypatch):
    """Opens a project's page offline. Any error, or any request but the page's own, fails the test."""
    monkeypatch.chdir(sandbox.root)
    page, address, faults = browser.new_page(offline=True), (sandbox.root / "map.html").as_uri(), []
    page.on("pageerror", faults.append)
    page.on("console", faults.append)
    page.on("request", lambda request: request.url == address or faults.append(request.url))

    def opened(files):
        sandbox.write(files)
        assert main(["--output", "map.html"]) == 0
        page.goto(address)
        return page

    yield opened
    page.close()
    assert faults == []


def test_search_click_and_filter_with_a_hostile_title(open_page):
    page = open_page(sample_wiki(80, 150) | FILES)
    expect(page.locator("#nodes .node")).to_have_count(82)
    page.get_by_role("searchbox").fill("</SCRIPT>")
    expect(page.locator("#results .row")).to_have_text([f"wiki/<img src=x>.md{HOSTILE}"])
    page.locator("#nodes .lit").click()
    expect(page.locator("#selection h2")).to_have_text([HOSTILE, "Links in (1)", "Links out (2)"])
    expect(page.locator("b, img")).to_have_count(0)
    page.get_by_label("relation: parent").uncheck()
    expect(page.locator("#selection .name")).to_have_text(["wiki/__proto__/constructor.md", "wiki/billing/billing.md"])
    page.get_by_label("relation: supersedes").uncheck()
    expect(page.locator("#edges .relation")).to_have_count(0)
    page.locator("#selection .row").last.click()
    expect(page.locator("#selection h2").first).to_have_text("Billing")
    page.keyboard.press("Escape")
    expect(page.locator("#figures")).to_be_visible()


def test_marks_figures_pan_and_zoom(open_page):
    page = open_page(sample_wiki(80, 150))
    for mark, count in {".orphan": 20, ".unexplained": 6, ".superseded": 1, ".ring": 2}.items():
        expect(page.locator(f"#nodes {mark}")).to_have_count(count)
    expect(page.locator("#figures")).to_contain_text("Orphans20 (25.0%)Unexplained orphans6 (7.5%)")
    hub = page.locator('[data-id="wiki/glossary.md"]')
    start = hub.bounding_box()
    page.mouse.move(700, 400)
    page.mouse.down()
    page.mouse.move(760, 400)
    page.mouse.up()
    assert hub.bounding_box()["x"] == pytest.approx(start["x"] + 60, abs=1)
    panned = page.locator("#world").get_attribute("transform")
    page.mouse.wheel(0, -400)
    expect(page.locator("#world")).not_to_have_attribute("transform", panned)
    assert hub.bounding_box()["width"] > 1.5 * start["width"]
    page.get_by_role("button", name="Fit").click()
    assert hub.bounding_box() == pytest.approx(start, abs=1)


def test_a_graph_of_one_node(open_page):
    page = open_page({"CLAUDE.md": "Hello\n"})
    page.locator("#nodes .node").click()
    expect(page.locator("#selection")).to_contain_text("Loads at launch")


@pytest.mark.parametrize(
    "pairs",
    [
        [(0, 1)],
        [(0, n) for n in range(1, 450)],
        [(n, n + 1) for n in range(0, 90, 2)],
        list(combinations(range(12), 2)),
    ],
    ids=["pair", "star", "islands", "clique"],
)
def test_no_node_covers_another(pairs):
    linked = max(map(max, pairs)) + 1
    nodes = [Node(f"{n:03}", orphan=n >= linked) for n in range(linked + 15)]
    graph = Graph(nodes, [Edge(f"{a:03}", f"{b:03}", "reference") for a, b in pairs])
    placed = lay_out(graph, {node.id: "" for node in nodes}).nodes
    assert all(math.dist(a[:2], b[:2]) > a[2] + b[2] for a, b in combinations(placed, 2))


def test_colours_go_to_the_folders_that_divide_the_files():
    files = [f"wiki/{folder}/{n}.md" for folder in ("a", "b/deep", "c") for n in range(5)] + ["wiki/c/one/x.md"]
    assert set(colour_groups(files, 12).values()) == {"wiki/a", "wiki/b/deep", "wiki/c"}
