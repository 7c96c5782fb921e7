// Moves between two scenes by their keys alone. Both are in the page while it lasts: the later one whole, and of the
// earlier one only what leaves. Going back is the same motion, played in reverse.

const MOVE_MS = 520;
const FADE_MS = 260;
const TURN_MS = 300;
const ALL_TURNS_MS = 1300;
const MOST_FLIGHTS = 60;
const NUMBER = /^(\D*?)(-?\d+(?:\.(\d+))?)(\D*)$/;

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

const named = (root, name) => new Map([...root.querySelectorAll(`[data-${name}]`)].map((each) => [each.dataset[name], each]));
const things = (scene) => new Map([...named(scene, "key"), ...named(scene, "part")]);
const keysIn = (list) => list?.split(" ") ?? [];
const textsOf = (thing) => [...thing.querySelectorAll("text, .value")];
const boxOf = (element) => element.getBoundingClientRect();
const opacityOf = (thing) => thing.getAttribute("opacity") ?? 1;

function isInView(thing) {
  const [box, body] = [boxOf(thing), boxOf(thing.closest(".body"))];
  return body.width > 0 && box.right >= body.left && box.left <= body.right && box.bottom >= body.top && box.top <= body.bottom;
}

// Returns a function that ends the motion at once. `done` is called at its end, either way.
function move(earlier, later, { backwards, speed, lights, done }) {
  const plan = { effects: [], counts: [], leaving: [], copies: make("div", { className: "copies" }) };
  const [before, after] = [named(earlier, "key"), named(later, "key")];
  const settled = movePictures(earlier, later, plan);

  const changed = [...after.values()].filter((thing) => before.get(thing.dataset.key)?.textContent !== thing.textContent);
  const flights = new Map(changed.map((thing) => [thing, sourcesOf(thing, before, after)]));
  const flying = [...flights.values()].flat();
  if (flying.length > MOST_FLIGHTS) flights.forEach((sources) => (sources.length = 0));
  const falls = leave(before, after, later, new Set(flying), plan);
  const turnOf = (thing) => Number(thing.dataset.turn ?? 0);
  const turns = [...new Set(changed.map(turnOf))].sort((a, b) => a - b);
  const first = flying.length ? Math.max(settled, falls) * 0.8 : falls / 2;
  const startOf = (thing) => first + turns.indexOf(turnOf(thing)) * Math.min(TURN_MS, ALL_TURNS_MS / turns.length);

  // All that has one turn shows its change when that turn's copies have landed.
  const landings = new Map();
  for (const [thing, sources] of flights) {
    const via = keysIn(thing.dataset.via).flatMap((key) => after.get(key) ?? []);
    for (const source of sources) {
      // What comes out of one shape travels as itself, since that shape may hold what it does not take along.
      const look = sources.length === 1 && source instanceof SVGElement && later.contains(source) ? thing : source;
      const stations = later.contains(source) ? via.filter((station) => station !== source) : [];
      const landing = fly(look, source, stations, thing, startOf(thing), plan);
      landings.set(turnOf(thing), Math.max(landing, landings.get(turnOf(thing)) ?? 0));
    }
  }
  for (const [key, thing] of after) {
    const old = before.get(key);
    if (!isInView(thing) && !(old && isInView(old))) continue;
    if (old) stay(old, thing, plan);
    if (!flights.has(thing)) continue;
    const at = landings.has(turnOf(thing)) ? landings.get(turnOf(thing)) - FADE_MS / 2 : startOf(thing);
    if (old) count(old, thing, at, plan);
    else enter(thing, at, plan);
  }
  const end = play(plan, earlier, later, backwards, speed, done);
  if (!backwards) lightInTurn(lights, Math.min(endOf(plan), 2 * MOVE_MS), speed);
  return end;
}

function lightInTurn(lights, start, speed) {
  const keyframes = [{ backgroundColor: "transparent", fillOpacity: 0, offset: 0 }, { filter: "saturate(4)", offset: 0.6 }];
  lights.forEach((marks, turn) => {
    const delay = start + turn * Math.min(TURN_MS, ALL_TURNS_MS / lights.length);
    for (const mark of marks) mark.animate(keyframes, { delay, duration: MOVE_MS, fill: "backwards" }).playbackRate = speed;
  });
}

// Returns the time at which the pictures stand still.
function movePictures(earlier, later, plan) {
  const [before, after] = [named(earlier, "picture"), named(later, "picture")];
  let settled = 0;
  for (const [key, picture] of after) {
    const old = before.get(key);
    if (!old?.offsetWidth) {
      plan.effects.push([picture, { opacity: [0, 1] }, FADE_MS / 2, FADE_MS]);
      continue;
    }
    const [from, to] = [boxOf(old), boxOf(picture)];
    const changes = [[picture, `translate(${from.left - to.left}px, ${from.top - to.top}px)`, "translate(0px, 0px)"]];
    if (old.camera && picture.camera) changes.push([drawingOf(picture), ...[old, picture].map((each) => drawingOf(each).style.transform)]);
    for (const [element, ...transform] of changes.filter(([, start, end]) => start !== end)) {
      plan.effects.push([element, { transform }, 0, MOVE_MS]);
      if (!picture.matches(".small")) settled = MOVE_MS;
    }
  }
  for (const [key, picture] of before) {
    if (after.has(key)) continue;
    plan.leaving.push(picture);
    plan.effects.push([picture, { opacity: [1, 0] }, 0, FADE_MS]);
  }
  return settled;
}

// Returns the time at which all has fallen.
function leave(before, after, later, flying, plan) {
  const pictures = named(later, "picture");
  let end = 0;
  for (const [key, thing] of before) {
    if (after.has(key) || flying.has(thing) || !pictures.has(thing.closest("section").dataset.picture)) continue;
    if (!isInView(thing)) continue;
    plan.leaving.push(thing);
    if (thing.matches(".gone, .ghost, .falls")) {
      end = 1.5 * MOVE_MS;
      plan.effects.push([thing, [{ easing: "ease-in" }, { translate: "0 70px", opacity: 0 }], 0, end]);
    } else plan.effects.push([thing, [{ opacity: 0 }], 0, FADE_MS]);
  }
  return end;
}

// A source that is out of sight, as on a phone, is stood in for by the start of the route.
function sourcesOf(thing, before, after) {
  const sources = keysIn(thing.dataset.from).flatMap((key) => after.get(key) ?? before.get(key) ?? []);
  if (!sources.length || !isInView(thing)) return [];
  const seen = sources.filter(isInView);
  return seen.length ? seen : keysIn(thing.dataset.via).slice(0, 1).flatMap((key) => after.get(key) ?? []);
}

// A copy of `look` goes from `source`, by way of `stations`, into `target`. Returns the time at which it lands.
function fly(look, source, stations, target, start, plan) {
  const own = boxOf(look);
  const copy = copyOf(look, own, boxOf(look.closest(".scene")));
  const route = [source, ...stations, target].map((place) => {
    const to = boxOf(place);
    const scale = clamp(boxOf(place === source ? source : target).height / own.height, 0.6, 1.6);
    const [x, y] = [to.left + to.width / 2 - own.left - own.width / 2, to.top + to.height / 2 - own.top - own.height / 2];
    return `translate(${x}px, ${y}px) scale(${scale})`;
  });
  const duration = MOVE_MS * (1.3 + 0.4 * Math.min(stations.length, 4));
  plan.copies.append(copy);
  plan.effects.push([copy, { transform: route }, start, duration], [copy, { opacity: [1, 0] }, start + duration, FADE_MS / 2]);
  // A copy of what stays on the stage is seen only once it sets off.
  if (source.closest(".scene") === target.closest(".scene")) plan.effects.push([copy, { visibility: ["hidden", "visible"] }, start, 1]);
  return start + duration;
}

function copyOf(source, box, scene) {
  let copy = source.cloneNode(true);
  for (const each of [copy, ...copy.querySelectorAll("*")]) for (const name in { ...each.dataset }) delete each.dataset[name];
  if (source instanceof SVGElement) {
    const { x, y, width, height } = source.getBBox();
    const frame = source.ownerSVGElement.cloneNode();
    for (const name of ["class", "style"]) frame.removeAttribute(name);
    for (const name of ["transform", "opacity"]) copy.removeAttribute(name);
    frame.setAttribute("viewBox", `${x} ${y} ${width} ${height}`);
    frame.append(copy);
    copy = frame;
  }
  const place = `left:${box.left - scene.left}px;top:${box.top - scene.top}px;width:${box.width}px;height:${box.height}px`;
  return make("div", { style: `${place};font-size:${getComputedStyle(source).fontSize}` }, copy);
}

function stay(old, thing, plan) {
  if (opacityOf(old) !== opacityOf(thing)) plan.effects.push([thing, { opacity: [opacityOf(old), opacityOf(thing)] }, 0, MOVE_MS]);
  if (thing instanceof SVGElement) {
    if (old.getAttribute("transform") === thing.getAttribute("transform") || !(old instanceof SVGElement)) return;
    const transform = [old, thing].map((each) => DOMMatrix.fromMatrix(each.transform.baseVal.consolidate().matrix).toString());
    plan.effects.push([thing, { transform }, 0, MOVE_MS]);
  } else {
    const [from, to, oldBody, body] = [old, thing, old.closest(".body"), thing.closest(".body")].map(boxOf);
    const scrolled = old.closest(".body").scrollTop - thing.closest(".body").scrollTop;
    const [x, y] = [from.left - oldBody.left - to.left + body.left, from.top - oldBody.top - to.top + body.top + scrolled];
    if (Math.hypot(x, y) > 1) plan.effects.push([thing, { translate: [`${x}px ${y}px`, "0 0"] }, 0, MOVE_MS]);
  }
}

function enter(thing, at, plan) {
  if (thing.matches(".link")) plan.effects.push([thing, { clipPath: ["inset(-9px 100% -9px -9px)", "inset(-9px)"] }, at, 1.2 * TURN_MS]);
  else plan.effects.push([thing, [{ opacity: 0, offset: 0 }], at, FADE_MS]);
}

// A number runs from its old value to its new one. Other text changes halfway.
function count(old, thing, at, plan) {
  const olds = textsOf(old);
  textsOf(thing).forEach((text, place) => {
    const [from, to] = [olds[place]?.textContent ?? "", text.textContent];
    if (from === to) return;
    const [a, b] = [NUMBER.exec(from), NUMBER.exec(to)];
    const digits = Math.max(a?.[3]?.length ?? 0, b?.[3]?.length ?? 0);
    const between = (share) => (a && b ? b[1] + (a[2] * (1 - share) + b[2] * share).toFixed(digits) + b[4] : share < 0.5 ? from : to);
    plan.counts.push((time) => (text.textContent = time <= at ? from : time >= at + MOVE_MS ? to : between((time - at) / MOVE_MS)));
    plan.effects.push([text, { scale: [1, 1.3, 1] }, at, MOVE_MS]);
  });
}

const endOf = (plan) => plan.effects.reduce((end, [, , delay, duration]) => Math.max(end, delay + duration), 0);

function play(plan, earlier, later, backwards, speed, done) {
  const total = endOf(plan);
  earlier.classList.add("earlier");
  for (const thing of plan.leaving) thing.style.visibility = "visible";
  later.append(plan.copies);
  const animations = [[later, null, 0, total], ...plan.effects].map(([element, keyframes, delay, duration]) => {
    const animation = element.animate(keyframes, { delay, duration, endDelay: total - delay - duration, fill: "both", easing: "ease-in-out" });
    animation.playbackRate = backwards ? -1.4 * speed : speed;
    if (backwards) animation.currentTime = total;
    return animation;
  });
  const [clock] = animations;
  let request;
  (function tick() {
    for (const show of plan.counts) show(clock.currentTime);
    request = requestAnimationFrame(tick);
  })();
  function end() {
    clock.onfinish = null;
    cancelAnimationFrame(request);
    for (const animation of animations) animation.cancel();
    for (const show of plan.counts) show(Infinity);
    for (const thing of plan.leaving) thing.style.visibility = "";
    plan.copies.remove();
    earlier.classList.remove("earlier");
    done();
  }
  return (clock.onfinish = end);
}

// Marks the sources of each factor in its colour. Returns, for each factor, itself and its marks.
function lightFactors(arithmetic, scene) {
  const found = things(scene);
  const lights = [...arithmetic.querySelectorAll("mark")].map((factor) => {
    const sources = keysIn(factor.dataset.sources).flatMap((key) => found.get(key) ?? []);
    return { factor, sources: sources.map((source) => [source, source.getBBox?.()]) };
  });
  return lights.map(({ factor, sources }) => {
    const marks = [factor, ...sources.map(([source, box]) => (box ? markBehind(source, box) : (source.querySelector(".value") ?? source)))];
    for (const mark of marks) mark.classList.add("factor", factor.classList[0]);
    factor.onpointerenter = factor.onpointerleave = ({ type }) => marks.forEach((mark) => mark.classList.toggle("pointed", type === "pointerenter"));
    return marks;
  });
}

function markBehind(text, { x, y, width, height }) {
  const mark = document.createElementNS(text.namespaceURI, "rect");
  for (const [name, value] of Object.entries({ x: x - 2, y, width: width + 4, height, rx: 4 })) mark.setAttribute(name, value);
  text.before(mark);
  return mark;
}
