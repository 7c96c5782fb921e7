// Values that can be dragged sideways, or changed with the arrow keys. The page answers with a new lesson.

const PIXELS_PER_NOTCH = 14;
const REPORT_AFTER_MS = 120;
const PROBABILITY = { step: 0.1, least: 0.1, most: 1 };

function dialElement({ name, label, value }) {
  const dial = make("span", { className: "dial" }, `${label} `, make("b", { className: "value" }, String(value)));
  Object.assign(dial.dataset, { dial: name, value });
  return dial;
}

function offerDials(root) {
  for (const dial of root.querySelectorAll("[data-dial]")) {
    Object.assign(dial, { tabIndex: 0, role: "slider", ariaValueNow: dial.dataset.value, ariaLabel: dial.textContent });
    dial.dataset.hint = "Drag sideways to change it, or click and use ↑ and ↓";
  }
}

// Returns a function that sets the dial so many notches from where it stands now.
function grip(root, element, dials, report) {
  const name = element.dataset.dial;
  const { step, least, most } = dials.find((dial) => dial.name === name) ?? PROBABILITY;
  const start = Number(element.dataset.value);
  let shown = start;
  return (notches) => {
    const stepped = clamp((Math.round(start / step) + notches) * step, least ?? -Infinity, most ?? Infinity);
    const value = notches ? Number(stepped.toPrecision(12)) : start;
    // The element itself is replaced whenever a new lesson arrives.
    for (const each of root.querySelectorAll(`[data-dial="${name}"]`)) each.querySelector(".value").textContent = each.dataset.value = value;
    if (value === shown) return;
    shown = value;
    clearTimeout(root.reporting);
    root.reporting = setTimeout(() => report({ name, value }), REPORT_AFTER_MS);
  };
}
