// Reads a chart by pointer or by arrow keys: rings the nearest datum and shows its tooltip.
// It works on Vega's scene, so a line needs no invisible points and a spec needs no selection.

const REACH_PIXELS = 80;
const GAP_PIXELS = 12;
const KEY_STEPS = {
  ArrowRight: 1,
  ArrowUp: 1,
  ArrowLeft: -1,
  ArrowDown: -1,
  PageUp: 10,
  PageDown: -10,
  End: Infinity,
  Home: -Infinity,
};

/** Every datum under a mark of the scene that has a tooltip, with its box on the screen. */
function targetsIn({ items, marktype, clip, group }, toScreen) {
  if (marktype === "group") {
    return items.flatMap(({ items: marks, x = 0, y = 0 }) =>
      marks.flatMap((mark) => targetsIn(mark, toScreen.translate(x, y))),
    );
  }
  const isPoint = ["line", "area", "symbol", "trail"].includes(marktype);
  // A mark's data may run from right to left, and the arrow keys must not.
  return items
    .toSorted((one, other) => one.x - other.x)
    .filter((item) => item.tooltip && item.defined !== false)
    .filter(({ y }) => !(clip && (y < 0 || y > group.height)))
    .map(({ x, y, bounds, tooltip }) => {
      const { x1, y1, x2, y2 } = isPoint ? { x1: x, y1: y, x2: x, y2: y } : bounds;
      const from = new DOMPoint(x1, y1).matrixTransform(toScreen);
      const to = new DOMPoint(x2, y2).matrixTransform(toScreen);
      return { tooltip, box: new DOMRect(from.x, from.y, to.x - from.x, to.y - from.y) };
    });
}

/** Of targets equally near, the last, which is drawn on top. */
function nearest(targets, x, y) {
  let [best, least] = [undefined, REACH_PIXELS];
  for (const target of targets) {
    const { left, right, top, bottom } = target.box;
    const distance = Math.hypot(Math.max(left - x, x - right, 0), Math.max(top - y, y - bottom, 0));
    if (distance <= least) [best, least] = [target, distance];
  }
  return best;
}

function element(name, properties = {}, ...children) {
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children);
  return made;
}

function tooltipLines(tooltip) {
  if (typeof tooltip !== "object") return [element("div", {}, tooltip)];
  return Object.entries(tooltip).map(([name, value]) =>
    element("div", {}, element("span", {}, name), " ", element("strong", {}, value)),
  );
}

function addProbe(chart, view) {
  const scene = chart.querySelector("svg > g");
  const targets = () => targetsIn(view.scenegraph().root, scene.getScreenCTM());
  const figure = chart.closest("figure");
  const ring = element("div", { className: "ring", hidden: true });
  const tip = element("div", { className: "tip", hidden: true });
  // Beside the chart, since a screen reader skips what is inside an image.
  figure.append(ring, element("div", { role: "status" }, tip));

  const show = (target) => {
    ring.hidden = tip.hidden = !target;
    if (!target) return;
    const frame = figure.getBoundingClientRect();
    const x = target.box.x + target.box.width / 2 - frame.x;
    const y = target.box.y + target.box.height / 2 - frame.y;
    tip.replaceChildren(...tooltipLines(target.tooltip));
    const left = Math.max(0, Math.min(x + GAP_PIXELS, frame.width - tip.offsetWidth));
    const fitsBelow = y + GAP_PIXELS + tip.offsetHeight <= frame.height;
    const top = fitsBelow ? y + GAP_PIXELS : y - GAP_PIXELS - tip.offsetHeight;
    Object.assign(ring.style, { left: `${x}px`, top: `${y}px` });
    Object.assign(tip.style, { left: `${left}px`, top: `${top}px` });
  };

  const point = (event) => show(nearest(targets(), event.clientX, event.clientY));
  chart.addEventListener("pointermove", point);
  chart.addEventListener("pointerdown", point);
  // A finger leaves as soon as it lifts, which is when its owner starts to read.
  chart.addEventListener("pointerleave", (event) => event.pointerType === "touch" || show());
  chart.addEventListener("blur", () => show());

  let position = -1;
  chart.tabIndex = 0;
  chart.ariaDescription = "Use the arrow keys to read the values.";
  chart.addEventListener("keydown", (event) => {
    if (event.key === "Escape") show();
    if (!(event.key in KEY_STEPS)) return;
    event.preventDefault();
    const all = targets();
    position = Math.max(0, Math.min(position + KEY_STEPS[event.key], all.length - 1));
    show(all[position]);
  });
}
