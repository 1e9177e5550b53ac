import math
from itertools import combinations

import pytest
from playwright.sync_api import expect

from doc_check.graph.build import Edge, Graph, Node
from doc_check.graph.html import colour_groups, lay_out
from graph.page_parts import box, boxes, labelled, title
from graph.sample_wiki import sample_wiki

HOSTILE = "</script><b>bold</b><!--<script>$graph"
FILES = {
    "wiki/<img src=x>.md": f"---\ntitle: '{HOSTILE}'\nparent: glossary.md\n---\n[bills](billing/billing.md)\n",
    "wiki/__proto__/constructor.md": "[odd](../%3Cimg%20src=x%3E.md)\n",
}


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


def test_marks_pan_and_zoom(open_page):
    page = open_page(sample_wiki(80, 150))
    for mark, count in {".orphan": 20, ".unexplained": 6, ".superseded": 1, ".ring": 2}.items():
        expect(page.locator(f"#nodes {mark}")).to_have_count(count)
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


def test_keys_move_the_map_unless_one_is_typing(open_page):
    page = open_page(sample_wiki(80, 150))
    start = box(page, "CLAUDE.md")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("ArrowUp")
    moved = box(page, "CLAUDE.md")
    assert (moved["x"] < start["x"], moved["y"] > start["y"]) == (True, True)
    page.keyboard.press("+")
    assert box(page, "CLAUDE.md")["width"] > 1.4 * start["width"]
    page.keyboard.press("-")
    assert box(page, "CLAUDE.md") == pytest.approx(moved, abs=1)
    page.get_by_role("searchbox").press_sequentially("mail-")
    expect(page.get_by_role("searchbox")).to_have_value("mail-")
    page.mouse.click(400, 80)
    expect(page.locator("#map")).to_be_focused()


def test_a_pinch_zooms_about_its_middle(open_page):
    page = open_page(sample_wiki(80, 150))
    page.set_viewport_size({"width": 390, "height": 800})
    page.get_by_role("button", name="Fit").click()
    start, width = box(page, "CLAUDE.md"), page.locator("#halos").bounding_box()["width"]
    x, y = start["x"] + start["width"] / 2, start["y"] + start["height"] / 2
    session = page.context.new_cdp_session(page)
    for kind, reach in ("touchStart", 20), ("touchMove", 40), ("touchMove", 60), ("touchEnd", 0):
        points = [{"x": x + side * reach, "y": y, "id": side + 1} for side in (-1, 1) if reach]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    end = box(page, "CLAUDE.md")
    assert page.locator("#halos").bounding_box()["width"] == pytest.approx(3 * width, rel=0.1)
    assert (end["x"] + end["width"] / 2, end["y"] + end["height"] / 2) == pytest.approx((x, y), abs=3)
    expect(page.locator("#selection")).to_be_empty()


@pytest.mark.parametrize("linked", [0, 12])
def test_each_of_thirteen_notes_has_its_label(open_page, linked):
    files = {f".claude/a-note-with-a-long-name-{n}.md": "x\n" for n in range(12)}
    page = open_page(files | {"CLAUDE.md": "".join(f"[x]({path})\n" for path in list(files)[:linked])})
    assert sorted(labelled(page)) == sorted([*files, "CLAUDE.md"])


def test_hubs_are_labelled_first_and_each_orphan_stands_beside_its_label(open_page):
    lost = {f"wiki/lost/meeting-notes-{n}.md": "x\n" for n in range(90)}
    page = open_page(sample_wiki(300, 700) | lost)
    assert labelled(page)[:3] == page.locator("#hubs .name").all_inner_texts()[:3]
    page.locator("#figures").get_by_text("Unexplained orphans").click()
    assert len(labelled(page, ".lit")) == 96
    marks = {mark["id"]: mark for mark in boxes(page, "#nodes .lit")}
    for label in boxes(page, "#labels [data-for]"):
        mark = marks[label["for"]]
        assert 0 < label["left"] - mark["right"] < 10
        assert mark["top"] < (label["top"] + label["bottom"]) / 2 < mark["bottom"]


def test_a_link_far_down_the_panel_leads_to_the_top_and_back_returns_there(open_page):
    notes = [f"wiki/n{n:02}.md" for n in range(80)]
    everything = "".join(f"[x](/{path})\n" for path in notes)
    page = open_page({"CLAUDE.md": everything, **dict.fromkeys(notes, "x\n"), notes[-1]: "# Last\n" + everything})
    page.locator("#hubs").get_by_text("CLAUDE.md").click()
    page.locator("#selection .row").last.click()
    expect(title(page)).to_have_text("Last")
    expect(title(page)).to_be_in_viewport()
    page.go_back()
    expect(title(page)).to_have_text("CLAUDE.md")
    expect(page.locator("#selection .row").last).to_be_in_viewport()


@pytest.mark.parametrize(
    ("typed", "path"), [("README.md", "README.md"), ("readme", "README.md"), ("adr/README.md", "docs/adr/README.md")]
)
def test_enter_goes_to_the_file_that_was_typed(open_page, typed, path):
    links = "@docs/adr/README.md [a](README.md) [b](docs/adr/README.md) [c](docs/old-adr/README.md)\n"
    hub = "[a](/CLAUDE.md) [b](/README.md)\n"
    page = open_page(
        {
            "CLAUDE.md": links,
            "README.md": "x\n",
            "docs/adr/README.md": "[a](/CLAUDE.md)\n",
            "docs/old-adr/README.md": hub,
        }
    )
    page.get_by_role("searchbox").press_sequentially(typed)
    page.keyboard.press("Enter")
    expect(page.locator("#nodes .selected")).to_have_attribute("data-id", path)
    page.go_back()
    expect(page.get_by_role("searchbox")).to_have_value(typed)
    page.go_back()
    expect(page.locator("#figures")).to_be_visible()


def test_back_reload_and_resize_keep_the_note_and_the_view(open_page):
    page = open_page(sample_wiki(80, 150))
    page.locator("#hubs").get_by_text("wiki/glossary.md").click()
    page.get_by_label("relation: parent").uncheck()
    page.keyboard.press("+")
    page.keyboard.press("ArrowLeft")
    view = box(page, "wiki/glossary.md")

    def expect_the_same():
        expect(title(page)).to_have_text("Glossary")
        assert box(page, "wiki/glossary.md") == pytest.approx(view, abs=1)

    page.reload()
    expect_the_same()
    expect(page.get_by_label("relation: parent")).not_to_be_checked()
    for back in page.get_by_role("button", name="Back").click, page.go_back:
        page.locator("#selection .row").last.click()
        expect(title(page)).not_to_have_text("Glossary")
        back()
        expect_the_same()
    drawn = page.locator("#world").get_attribute("transform")
    page.set_viewport_size({"width": 1380, "height": 720})
    expect(page.locator("#world")).not_to_have_attribute("transform", drawn)
    view["x"] += 50
    expect_the_same()


def test_an_address_opens_its_note_and_back_stays_on_the_page(open_page):
    page = open_page(sample_wiki(80, 150))
    address = page.url
    page.goto("about:blank")
    page.goto(f"{address}#note=wiki%2Fglossary.md")
    expect(title(page)).to_have_text("Glossary")
    page.get_by_role("button", name="Back").click()
    expect(page.locator("#figures")).to_be_visible()


def test_a_long_list_is_whole_in_view_and_can_be_copied(open_page):
    paths = [f".claude/lost/{n:03}.md" for n in range(341)]
    page = open_page({"CLAUDE.md": "x\n", **dict.fromkeys(paths, "# Title\n")})
    for key in "+", "+", "+", "ArrowLeft":
        page.keyboard.press(key)
    page.locator("#figures").get_by_text("Unexplained orphans").click()
    expect(page.locator("#results .row")).to_have_count(341)
    [frame], marks = boxes(page, "#map"), boxes(page, "#nodes .lit")
    assert len(marks) == 341
    assert all(frame["left"] < mark["left"] and mark["right"] < frame["right"] for mark in marks)
    assert all(frame["top"] < mark["top"] and mark["bottom"] < frame["bottom"] for mark in marks)
    first, _, third = boxes(page, "#results .name")[:3]
    page.mouse.move(first["left"] + 1, first["top"] + 8)
    page.mouse.down()
    page.mouse.move(third["right"] - 2, third["top"] + 8, steps=4)
    page.mouse.up()
    assert page.evaluate("getSelection().toString()").split() == paths[:3]
    page.get_by_role("button", name="Copy paths").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    assert page.evaluate("navigator.clipboard.readText()").split() == paths


def test_the_figures(open_page):
    files = {f".claude/{folder}/{n}.md": "x\n" for folder in ("commands", "notes") for n in range(5)}
    files |= {".claude/a.md": "[b](b.md)\n", ".claude/b.md": "x\n", ".claude/c.md": "---\ndate: 2024-01-02\n---\nx\n"}
    page = open_page(files | {"CLAUDE.md": "@.claude/c.md\n"})
    expect(page.locator("h1")).to_have_text("project")
    expect(page.locator("#figures .row")).to_have_text(
        [
            "Documents14",
            "Links2",
            "Loads at launch2",
            "Superseded0",
            "Orphans10 (71.4%)",
            "the agent finds it by itself5",
            "Unexplained orphans5 (35.7%)",
            "Nothing links to them1",
            "On islands2 on 1 island",
        ]
    )
    expect(page.locator("#folders .row")).to_have_text(
        [".claude/13", ".claude/commands/5", ".claude/notes/5", "The root and other folders1"]
    )
    page.locator("#folders .row").first.click()
    expect(page.locator("#results .row")).to_have_count(13)
    page.keyboard.press("Escape")
    hub = page.locator("#hubs .row", has_text=".claude/c.md")
    expect(hub).to_contain_text("1 in, 0 out")
    hub.click()
    expect(page.locator("#selection")).to_contain_text("4 lines, dated 2024-01-02")


@pytest.mark.parametrize(("count", "has_room"), [(20, True), (80, False)])
def test_many_orphans_with_a_reason_are_packed(count, has_room):
    nodes = [Node(f"{n:03}", orphan=True, reason="logs") for n in range(count)]
    columns = {x for x, _, _ in lay_out(Graph(nodes, []))["nodes"]}
    assert (len(columns) == 1) == has_room


def test_rows_of_unexplained_orphans_have_room_for_labels_beside_a_wide_map():
    edges = [Edge(f"{n:03}", f"{n + 1:03}", "reference") for n in range(0, 300, 2)]
    nodes = [Node(f"{n:03}", orphan=n >= 300) for n in range(302)]
    *linked, first, second = lay_out(Graph(nodes, edges))["nodes"]
    width = max(linked)[0] - min(linked)[0]
    assert (second[1] - first[1]) * 500 / width >= 14  # a label's height, with the map drawn 500 pixels wide


@pytest.mark.parametrize(("links", "stands_alone"), [(12, True), (5, False)])
def test_a_hub_that_serves_many_clusters_stands_alone(links, stands_alone):
    edges = [Edge("hub", f"{n}/0", "reference") for n in range(links)]
    edges += [Edge(f"{n}/{a}", f"{n}/{b}", "reference") for n in range(links) for a, b in combinations(range(4), 2)]
    nodes = [Node(path) for path in sorted({end for edge in edges for end in edge[:2]})]
    clusters = lay_out(Graph(nodes, edges))["clusters"]
    assert ([len(nodes) - 1] in clusters) == stands_alone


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
    placed = lay_out(graph)["nodes"]
    assert all(math.dist(a[:2], b[:2]) > a[2] + b[2] for a, b in combinations(placed, 2))


def test_colours_go_to_the_folders_with_the_most_notes():
    files = [f"wiki/{folder}/{n}.md" for folder in ("a", "b/deep", "c") for n in range(5)] + ["wiki/c/one/x.md"]
    assert set(colour_groups(files)) == {"wiki/a", "wiki/b/deep", "wiki/c"}
