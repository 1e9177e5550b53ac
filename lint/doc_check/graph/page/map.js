// The drawing: nodes, edges and labels, with pan and zoom.

const map = byId("map");
const view = { x: 0, y: 0, zoom: 1 };
const typesOff = new Set();
const byDegree = [...nodes].sort((a, b) => b.radius - a.radius);
const topHubs = new Set(stats.hubs.map((hub) => nodeAt.get(hub.id)));
const CAPTION_WIDTH = 180;
const LABELS = 200;
const ruler = element("canvas").getContext("2d");
let spotlight = { lit: null, selected: null };

const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}\u2026` : text);
const isOn = (edge) => !typesOff.has(edge.type);

function glyph(node) {
  const flags = { superseded: node.superseded, orphan: node.orphan, unexplained: isUnexplained(node) };
  const marks = Object.keys(flags).filter((mark) => flags[mark]);
  const { radius } = node;
  const arm = radius * 0.75;
  const shape = element("g", { class: ["node", node.colour, ...marks].join(" ") });
  shape.append(element("circle", { class: "disc", r: radius }));
  if (flags.unexplained) shape.append(element("path", { class: "box", d: "M-7 -7h14v14h-14z" }));
  if (node.launch) shape.append(element("circle", { class: "ring", r: radius + 2.5 }));
  if (node.superseded) {
    shape.append(element("path", { class: "cross", d: `M${-arm} ${-arm}L${arm} ${arm}M${-arm} ${arm}L${arm} ${-arm}` }));
  }
  return shape;
}

function bounds(members) {
  const box = { left: Infinity, right: -Infinity, top: Infinity, bottom: -Infinity };
  for (const { x, y, radius } of members) {
    box.left = Math.min(box.left, x - radius);
    box.right = Math.max(box.right, x + radius);
    box.top = Math.min(box.top, y - radius);
    box.bottom = Math.max(box.bottom, y + radius);
  }
  return { ...box, x: (box.left + box.right) / 2, y: (box.top + box.bottom) / 2 };
}

function drawNodes() {
  for (const node of nodes) {
    node.shape = glyph(node);
    node.shape.setAttribute("transform", `translate(${node.x} ${node.y})`);
    node.shape.dataset.id = node.id;
    node.shape.append(element("title", {}, node.title ? `${node.title}\n${node.id}` : node.id));
  }
  fill("nodes", nodes.map((node) => node.shape));
  fill("halos", clusters.filter((members) => members.length > 1).map((members) => {
    const { x, y } = bounds(members);
    const reach = members.reduce((most, node) => Math.max(most, Math.hypot(node.x - x, node.y - y) + node.radius), 0);
    return element("circle", { class: grouped(members, (node) => node.colour)[0][0], cx: x, cy: y, r: reach + 6 });
  }));
}

// It stops at the target's rim, where the arrow goes.
function stroke({ from, to }) {
  const part = 1 - (to.radius + 1) / (Math.hypot(to.x - from.x, to.y - from.y) || 1);
  return `M${from.x} ${from.y}l${((to.x - from.x) * part).toFixed(1)} ${((to.y - from.y) * part).toFixed(1)}`;
}

// One path per style keeps tens of thousands of edges quick. Those between clusters fade as they multiply.
function drawEdges() {
  const isFar = (edge) => edge.from.cluster !== edge.to.cluster;
  const drawn = edges.filter(isOn);
  map.style.setProperty("--far-opacity", Math.min(0.35, 2.4 / Math.sqrt(drawn.filter(isFar).length + 1)));
  const styles = grouped(drawn, (edge) => edge.kind + (isFar(edge) ? " far" : ""));
  fill("edges", styles.map(([style, members]) => element("path", { class: style, d: members.map(stroke).join("") })));
}

// Light up some nodes and dim the rest; with null, dim nothing. A selected node shows its edges too.
function light(members, selected = null) {
  const own = selected ? [...selected.incoming, ...selected.outgoing].filter(isOn) : [];
  const lit = members && new Set([...members, ...own.flatMap((edge) => [edge.from, edge.to])]);
  spotlight = { lit, selected };
  map.classList.toggle("focused", Boolean(lit));
  for (const node of nodes) {
    node.shape.classList.toggle("lit", Boolean(lit?.has(node)));
    node.shape.classList.toggle("selected", node === selected);
  }
  fill("lit-edges", own.map((edge) => element("path", { class: edge.kind, d: stroke(edge) })));
  drawLabels();
}

// Labels keep their size at any zoom. The weightier nodes choose first, and one that would overlap is left out.
function drawLabels() {
  const { width, height } = map.getBoundingClientRect();
  const taken = [];
  const labels = [];
  function place(text, x, y, style, anchor) {
    ruler.font = `${style ? "bold " : ""}11.5px system-ui, sans-serif`;
    const length = ruler.measureText(text).width + 6;
    // One near the edge slides inwards.
    const left = Math.max(2, Math.min(anchor === "middle" ? x - length / 2 : x, width - length));
    const collides = (other) => Math.abs(other.y - y) < 15 && left < other.right && other.left < left + length;
    if (x < 0 || x > width || y < 0 || y > height || taken.some(collides)) return false;
    taken.push({ left, right: left + length, y });
    labels.push(element("text", { x: anchor === "middle" ? left + length / 2 : left, y, class: style, "text-anchor": anchor }, text));
    return true;
  }
  for (const [x, y, first] of layout.captions) {
    const { reason } = nodes[first];
    const count = reason ? stats.orphans.by_reason[reason] : stats.orphans.unexplained;
    const text = `${reason ?? "Unexplained orphans"}: ${number(count)}`;
    place(text, x * view.zoom + view.x, y * view.zoom + view.y, reason ? "" : "strong alarm", "start");
  }
  const { lit, selected } = spotlight;
  const isKey = (node) => node === selected || topHubs.has(node) || node.launch;
  const hasRoom = (node) => (node.orphan ? view.zoom > 4 : nodes.length <= 60 || node.radius * view.zoom > 12);
  const isWanted = (node) => (lit ? lit.has(node) : isKey(node) || hasRoom(node));
  const onScreen = ({ x, y, radius }) => [x * view.zoom + view.x, y * view.zoom + view.y, radius * view.zoom];
  // No label may cover a hub.
  for (const [x, y, radius] of [...topHubs].map(onScreen)) taken.push({ left: x - radius, right: x + radius, y: y + 4 });
  for (const node of new Set([selected ?? [], byDegree].flat().filter(isWanted))) {
    if (labels.length >= LABELS) break;
    const [x, y, radius] = onScreen(node);
    const gap = Math.max(radius, 7);
    const tryText = (text) => [y + gap + 13, y - gap - 5].some((line) => place(text, x, line, isKey(node) ? "strong" : "", "middle"));
    [40, 14].some((most) => tryText(shortened(node.label, most)));
  }
  fill("labels", labels);
}

function moveTo(x, y, zoom) {
  Object.assign(view, { x, y, zoom });
  byId("world").setAttribute("transform", `translate(${x} ${y}) scale(${zoom})`);
  map.style.setProperty("--zoom", zoom);
  drawLabels();
}

function fit(members = nodes) {
  const { width, height } = map.getBoundingClientRect();
  const captions = members === nodes ? layout.captions.map(([x, y]) => ({ x: x + CAPTION_WIDTH, y, radius: 0 })) : [];
  const box = bounds([...members, ...captions]);
  const zoom = Math.max(0.01, Math.min((width - 90) / (box.right - box.left), (height - 70) / (box.bottom - box.top), 3));
  moveTo(width / 2 - box.x * zoom, height / 2 - box.y * zoom, zoom);
}

function zoomBy(factor, x = map.clientWidth / 2, y = map.clientHeight / 2) {
  const zoom = Math.min(12, Math.max(0.01, view.zoom * factor));
  moveTo(x - ((x - view.x) * zoom) / view.zoom, y - ((y - view.y) * zoom) / view.zoom, zoom);
}

// `pick` gets the node that was clicked, or undefined for the background.
function watchPointer(pick) {
  let drag = null;
  map.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    const node = nodeAt.get(event.target.closest(".node")?.dataset.id);
    drag = { x: event.clientX, y: event.clientY, from: { ...view }, node, moved: false };
    map.setPointerCapture(event.pointerId);
  });
  map.addEventListener("pointermove", (event) => {
    if (!drag) return;
    const [across, down] = [event.clientX - drag.x, event.clientY - drag.y];
    drag.moved ||= Math.hypot(across, down) > 4;
    if (drag.moved) moveTo(drag.from.x + across, drag.from.y + down, view.zoom);
  });
  map.addEventListener("pointerup", () => {
    if (drag && !drag.moved) pick(drag.node);
    drag = null;
  });
  map.addEventListener("pointercancel", () => (drag = null));
  map.addEventListener("wheel", (event) => {
    event.preventDefault();
    const { left, top } = map.getBoundingClientRect();
    zoomBy(Math.exp(-event.deltaY * (event.deltaMode ? 0.05 : 0.002)), event.clientX - left, event.clientY - top);
  }, { passive: false });
}
