// All that surrounds the map: figures, legends, filters, search, and the selected node's links.

const LISTED = 300;
let listing = null; // the nodes that a search or a legend entry found

const heading = (text) => element("h2", {}, text);

function row(name, detail, { colour, click, style = "" } = {}) {
  const dot = colour ? [element("span", { class: `dot ${colour}` })] : [];
  const cells = [...dot, element("span", { class: "name" }, name), element("small", {}, detail)];
  const attributes = { class: `row ${style}` };
  return click ? element("button", { ...attributes, click }, ...cells) : element("div", attributes, ...cells);
}

const nodeRow = (node, detail) => row(node.id, detail, { colour: node.colour, click: () => goTo(node) });

function nodeList(title, items, rowOf) {
  const more = items.length > LISTED ? [element("p", { class: "soft" }, `and ${number(items.length - LISTED)} more`)] : [];
  return [heading(`${title} (${number(items.length)})`), ...items.slice(0, LISTED).map(rowOf), ...more];
}

const backButton = (click) => element("p", {}, element("button", { click }, "Back"));

function select(node) {
  light(node ? [node] : listing, node);
  if (!node) return fill("selection", []);
  const facts = [
    node.launch && "Loads at launch",
    node.superseded && "Superseded",
    node.orphan && `Orphan: ${node.reason ?? "unexplained"}`,
  ];
  fill("selection", [
    heading(node.title ?? node.label),
    element("p", { class: "soft" }, node.id),
    ...facts.filter(Boolean).map((fact) => element("p", { class: "notice" }, fact)),
    backButton(() => select(null)),
    ...nodeList("Links in", node.incoming.filter(isOn), (edge) => nodeRow(edge.from, edge.type)),
    ...nodeList("Links out", node.outgoing.filter(isOn), (edge) => nodeRow(edge.to, edge.type)),
  ]);
}

function goTo(node) {
  select(node);
  fit([...spotlight.lit]);
}

function list(title, members) {
  listing = members;
  fill("results", members ? [...nodeList(title, members, (node) => nodeRow(node, node.title ?? "")), backButton(reset)] : []);
  select(null);
}

function reset() {
  byId("search").value = "";
  list("", null);
}

function search() {
  const terms = searchable(byId("search").value).split(/\s+/).filter(Boolean);
  list("Matches", terms.length ? byDegree.filter((node) => terms.every((term) => node.words.includes(term))) : null);
}

function showFigures() {
  const { orphans } = stats;
  const listed = (name, detail, test, style) => row(name, detail, { click: () => list(name, nodes.filter(test)), style });
  const withShare = (count, share) => `${number(count)} (${percent(share)})`;
  fill("figures", [
    heading("Health"),
    row("Documents", number(stats.nodes)),
    row("Links", number(stats.edges)),
    listed("Superseded", number(stats.superseded), (node) => node.superseded),
    listed("Orphans", withShare(orphans.total, orphans.total_share), (node) => node.orphan),
    listed("Unexplained orphans", withShare(orphans.unexplained, orphans.unexplained_share), isUnexplained, orphans.unexplained ? "alarm" : ""),
    ...Object.entries(orphans.by_reason).map(([reason, count]) => listed(reason, number(count), (node) => node.reason === reason, "soft")),
  ]);
}

function showHubs() {
  const over = stats.hubs.filter((hub) => hub.over_limit).length;
  const notice = `${over === 1 ? "The top hub takes" : "Several hubs each take"} part in more than ${stats.hub_percent}% of all links.`;
  fill("hubs", [
    ...(stats.hubs.length ? [heading("Hubs, with their share of all links")] : []),
    ...stats.hubs.map((hub) => nodeRow(nodeAt.get(hub.id), percent(hub.share))),
    ...(over ? [element("p", { class: "notice" }, notice)] : []),
  ]);
}

function showFolders() {
  fill("folders", [heading("Folders"), ...folders.map(([folder, members]) => {
    const rest = members.some((node) => node.id.includes("/")) ? "the root and other folders" : "the root";
    const name = folder ? `${folder}/` : rest;
    return row(name, number(members.length), { colour: members[0].colour, click: () => list(name, members) });
  })]);
}

function showFilters() {
  fill("filters", grouped(edges, (edge) => edge.type).map(([type, members]) => {
    function change(event) {
      if (event.target.checked) typesOff.delete(type);
      else typesOff.add(type);
      drawEdges();
      select(spotlight.selected);
    }
    const box = element("input", { type: "checkbox", checked: "", autocomplete: "off", change });
    return element("label", { class: members[0].kind }, box, type, element("span", { class: "soft" }, number(members.length)));
  }));
}

function showMarks() {
  const marks = [
    ["Loads at launch", { launch: true }, (node) => node.launch],
    ["Superseded", { superseded: true }, (node) => node.superseded],
    ["Orphan with a reason", { orphan: true, reason: "any" }, (node) => node.orphan && node.reason],
    ["Unexplained orphan", { orphan: true }, isUnexplained],
  ];
  fill("marks", marks.map(([name, sample, test]) => {
    const icon = element("svg", { viewBox: "-9 -9 18 18" }, glyph({ ...sample, radius: 5, colour: "colour-none" }));
    return element("button", { click: () => list(name, nodes.filter(test)) }, icon, name);
  }));
  byId("marks").append(element("span", { class: "soft" }, "Larger nodes have more links. Drag to pan, scroll to zoom."));
}

for (const step of [showFigures, showHubs, showFolders, showFilters, showMarks, drawNodes, drawEdges, fit]) step();
watchPointer(select);
byId("search").addEventListener("input", search);
byId("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && listing?.length) goTo(listing[0]);
});
byId("zoom-in").addEventListener("click", () => zoomBy(1.5));
byId("zoom-out").addEventListener("click", () => zoomBy(1 / 1.5));
byId("fit").addEventListener("click", () => fit());
addEventListener("resize", () => fit());
addEventListener("keydown", (event) => event.key === "Escape" && reset());
