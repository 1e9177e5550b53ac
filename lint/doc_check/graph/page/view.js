// Which part of the map is in view, and the mouse, fingers and keys that move it.

const ZOOM = { least: 0.005, most: 12, mostToFit: 2, step: 1.5 };
const MARGIN = 45; // around what is fitted, in pixels
const LABEL_ROOM = 170; // an orphan's label and its group's caption stand to its right
const KEY_STEP = 80;
const CLICK_SLACK = 4; // a pointer that moves less than this has clicked

// The point of the map at the middle of the screen, so that a resize keeps it there.
let view = { x: 0, y: 0, zoom: 1, showsAll: false };

const clamped = (value, least, most) => Math.min(most, Math.max(least, value));

// Gives the function from a point of the map to its place on the screen.
function projection() {
  const { width, height } = map.getBoundingClientRect();
  return (x, y) => [(x - view.x) * view.zoom + width / 2, (y - view.y) * view.zoom + height / 2];
}

function moveTo(next) {
  view = next;
  byId("world").setAttribute("transform", `translate(${projection()(0, 0).join(" ")}) scale(${view.zoom})`);
  map.style.setProperty("--zoom", view.zoom);
  map.dispatchEvent(new Event("viewchange"));
}

function fit(members = nodes) {
  const { width, height } = map.getBoundingClientRect();
  const box = bounds(members);
  const room = members.some((node) => node.orphan) ? Math.min(LABEL_ROOM, width / 4) : 0;
  const across = (width - 2 * MARGIN - room) / (box.right - box.left);
  const down = (height - 2 * MARGIN) / (box.bottom - box.top);
  const zoom = clamped(Math.min(across, down), ZOOM.least, ZOOM.mostToFit);
  moveTo({ x: box.x + room / 2 / zoom, y: box.y, zoom, showsAll: members === nodes });
}

// A view of everything stays one when the screen changes its size.
const restore = (saved) => (saved.showsAll ? fit() : moveTo(saved));

function panBy(across, down) {
  moveTo({ x: view.x - across / view.zoom, y: view.y - down / view.zoom, zoom: view.zoom });
}

// The point under `at`, which is in the window's coordinates, stays where it is. The default is the middle.
function zoomBy(factor, at) {
  const { left, top, width, height } = map.getBoundingClientRect();
  const [across, down] = at ? [at.x - left - width / 2, at.y - top - height / 2] : [0, 0];
  const zoom = clamped(view.zoom * factor, ZOOM.least, ZOOM.most);
  const shift = 1 / view.zoom - 1 / zoom;
  moveTo({ x: view.x + across * shift, y: view.y + down * shift, zoom });
}

// The middle of the pointers that are down, and the distance between the first two.
function grip(pointers) {
  const [first, second = first] = pointers.values();
  const spread = Math.hypot(first.x - second.x, first.y - second.y);
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, spread };
}

// `pick` gets the node that was clicked, or undefined for the background.
function watchPointers(pick) {
  const pointers = new Map();
  let click = null; // until the press turns into a drag or a pinch
  map.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    click = pointers.size === 1 ? { node: nodeAt.get(event.target.closest(".node")?.dataset.id) } : null;
    map.setPointerCapture(event.pointerId);
  });
  map.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const before = grip(pointers);
    if (click && Math.hypot(event.clientX - before.x, event.clientY - before.y) < CLICK_SLACK) return;
    click = null;
    pointers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const after = grip(pointers);
    panBy(after.x - before.x, after.y - before.y);
    if (before.spread && after.spread) zoomBy(after.spread / before.spread, after);
  });
  for (const name of ["pointerup", "pointercancel"]) {
    map.addEventListener(name, (event) => {
      pointers.delete(event.pointerId);
      if (click && name === "pointerup") pick(click.node);
      click = null;
    });
  }
}

function watchWheel() {
  function turn(event) {
    event.preventDefault();
    // A touchpad sends a pinch as small turns of the wheel with Ctrl held.
    const speed = event.deltaMode ? 0.05 : event.ctrlKey ? 0.01 : 0.002;
    zoomBy(Math.exp(-event.deltaY * speed), { x: event.clientX, y: event.clientY });
  }
  map.addEventListener("wheel", turn, { passive: false });
}

function watchKeys() {
  const actions = new Map([
    ["ArrowLeft", () => panBy(KEY_STEP, 0)],
    ["ArrowRight", () => panBy(-KEY_STEP, 0)],
    ["ArrowUp", () => panBy(0, KEY_STEP)],
    ["ArrowDown", () => panBy(0, -KEY_STEP)],
    ["+", () => zoomBy(ZOOM.step)],
    ["=", () => zoomBy(ZOOM.step)],
    ["-", () => zoomBy(1 / ZOOM.step)],
    ["0", () => fit()],
  ]);
  addEventListener("keydown", (event) => {
    const isTheBrowsers = event.ctrlKey || event.metaKey || event.altKey;
    const scrollsThePanel = event.key.startsWith("Arrow") && byId("panel").contains(event.target);
    if (!actions.has(event.key) || isTheBrowsers || scrollsThePanel || event.target === byId("search")) return;
    event.preventDefault();
    actions.get(event.key)();
  });
}
