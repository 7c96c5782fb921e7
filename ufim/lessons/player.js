// Shows the frames that Python made. Streamlit and the downloaded page both call mount.

const SECONDS_PER_STEP = 2.4;
const READABLE_SCALE = 0.45;
const KEYS = { " ": "play", ArrowLeft: "back", ArrowRight: "next", Home: "first", End: "last", PageUp: "back", PageDown: "next" };
const SHIFTED_KEYS = { ArrowLeft: "skipBack", ArrowRight: "skipOn" };
const USES_KEYS = 'textarea, canvas, [role=slider], [role=tab], input:not([type=radio], [type=checkbox], [aria-expanded=false])';

// A page switch removes the player, so each lesson's place is kept on the window.
const places = (window.ufimPlaces ??= new Map());

export default function mount({ parentElement, data }) {
  const root = parentElement.querySelector(".player");
  const stop = () => root.running?.abort();
  if (root.dataset.name === data.name && !root.running.signal.aborted) return stop;
  stop();
  const { signal } = (root.running = new AbortController());
  root.dataset.name = data.name;
  if (!places.has(data.place)) places.set(data.place, { at: data.start, practice: false, zoom: true, answers: new Map() });
  unpack(data.packed).then((lesson) => signal.aborted || start(root, lesson, places.get(data.place), signal));
  return stop;
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

function make(tag, properties, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function start(root, { frames, pool, notes }, state, signal) {
  const find = (selector) => root.querySelector(selector);
  const button = (action) => find(`[data-do=${action}]`);
  const on = (target, type, listener, capture) => target.addEventListener(type, listener, { signal, capture });
  const last = frames.length - 1;
  const stops = frames.flatMap((frame, at) => (frame.stop ? [at] : []));
  const phases = frames.flatMap((frame, at) => (frame.phase === frames[at - 1]?.phase ? [] : [at]));
  const views = new Map();
  let timer = null;
  let asking = false;

  function show() {
    const frame = frames[state.at];
    const question = asking && frames[state.at + 1].question;
    root.classList.toggle("asking", asking);
    find(".sentence").replaceChildren(make("p", {}, ...(asking ? [question.prompt] : [...marking(), frame.sentence])));
    find(".arithmetic").replaceChildren(make("p", {}, frame.arithmetic));
    find(".choices").replaceChildren(...(asking ? question.choices.map(choiceButton) : []), ...score());
    find(".crumbs").replaceChildren(...frame.crumbs.map(crumbButton));
    find(".stage").innerHTML = frame.stage.map((piece) => pool[piece]).join("");
    find(".place").textContent = `Step ${state.at + 1} of ${frames.length}`;
    find(".scrubber").value = state.at;
    find(".hint").hidden = true;
    const phase = phases.findLastIndex((at) => at <= state.at);
    [...find(".phases").children].forEach((span, number) => span.classList.toggle("now", number === phase));
    button("practice").ariaPressed = state.practice;
    button("play").textContent = timer ? "Pause" : "Play";
    root.querySelectorAll(".drawing").forEach(offerToSave);
    root.querySelectorAll(".fit").forEach(shrinkToFit);
    const tiny = [...root.querySelectorAll(".drawing:has(.node)")].filter((drawing) => drawing.getScreenCTM()?.a < READABLE_SCALE);
    button("zoom").disabled = !tiny.length;
    button("zoom").ariaPressed = state.zoom && tiny.length > 0;
    if (state.zoom) tiny.forEach((drawing) => closeIn(drawing, views));
  }

  function marking() {
    if (!state.practice || !state.answers.has(state.at)) return [];
    const right = isRight(state.at);
    const words = right ? "✓ Right. " : `✗ The answer is “${frames[state.at].question.answer}”. `;
    return [make("b", { className: right ? "good" : "bad" }, words)];
  }

  const isRight = (at) => state.answers.get(at) === frames[at].question.answer;
  const score = () => (state.practice && state.answers.size ? [`${[...state.answers.keys()].filter(isRight).length} of ${state.answers.size} right`] : []);
  const choiceButton = (choice, number) => make("button", { onclick: () => answer(choice) }, `${number + 1}  ${choice}`);
  const crumbButton = (crumb) =>
    make("button", { title: crumb, onclick: () => go(stops.findLast((at) => at <= state.at && frames[at].stop === crumb) ?? state.at) }, crumb);

  function answer(choice) {
    state.answers.set(state.at + 1, choice);
    go(state.at + 1);
    root.focus({ preventScroll: true });
  }

  function go(at) {
    pause();
    asking = false;
    state.at = Math.max(0, Math.min(at, last));
    show();
  }

  function advance() {
    asking = Boolean(state.practice && frames[state.at + 1]?.question && !state.answers.has(state.at + 1));
    if (!asking) state.at = Math.min(state.at + 1, last);
    if (asking || state.at === last) pause();
    else if (timer) schedule();
    show();
  }

  const schedule = () => (timer = setTimeout(advance, (1000 * SECONDS_PER_STEP) / find(".speed").value));
  const pause = () => (timer = clearTimeout(timer));

  const actions = {
    first: () => go(0),
    last: () => go(last),
    back: () => go(state.at - !asking),
    next: () => (pause(), advance()),
    skipBack: () => go(stops.findLast((at) => at < state.at) ?? 0),
    skipOn: () => go(stops.find((at) => at > state.at) ?? last),
    play() {
      if (timer) return go(state.at);
      if (state.at === last) state.at = -1;
      timer = true;
      advance();
    },
    practice() {
      state.practice = !state.practice;
      state.answers.clear();
      go(state.at);
    },
    zoom: () => ((state.zoom = !state.zoom), show()),
    fullscreen: () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen()),
  };

  function press(event) {
    const target = event.composedPath()[0];
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !root.checkVisibility()) return;
    if (!root.contains(target) && (target.closest(`.player, ${USES_KEYS}`) || (event.key === " " && target.closest("button, summary, input")))) return;
    const choice = asking && frames[state.at + 1].question.choices[event.key - 1];
    const action = (event.shiftKey ? SHIFTED_KEYS : KEYS)[event.key];
    if (!choice && !action) return;
    event.preventDefault();
    event.stopPropagation();
    if (choice) answer(choice);
    else actions[action]();
  }

  function explain(event) {
    const hint = find(".hint");
    const source = event.target.closest("[data-hint]");
    hint.hidden = !source?.dataset.hint;
    if (hint.hidden) return;
    hint.textContent = source.dataset.hint;
    const [around, box] = [root, source].map((element) => element.getBoundingClientRect());
    const fitsBelow = box.bottom + 8 + hint.offsetHeight < around.bottom;
    hint.style.left = `${Math.max(0, Math.min(box.left - around.left, around.width - hint.offsetWidth))}px`;
    hint.style.top = `${(fitsBelow ? box.bottom + 6 : box.top - 6 - hint.offsetHeight) - around.top}px`;
  }

  // The player ends where the window does, unless it starts so far down that the reader has to scroll to it anyway.
  function resize() {
    let top = root.getBoundingClientRect().top;
    for (let up = root; up; up = up.parentElement ?? up.getRootNode().host) top += up.scrollTop;
    const room = innerHeight - top - 14;
    const height = `${Math.round(room >= 440 ? room : Math.max(440, Math.min(620, innerHeight - 90)))}px`;
    const size = `${height} ${root.clientWidth} ${Boolean(document.fullscreenElement)}`;
    if (size === root.dataset.size) return;
    root.style.height = height;
    root.dataset.size = size;
    show();
  }

  find(".scrubber").max = last;
  find(".notes").replaceChildren(...notes.map((note) => make("div", {}, note)));
  find(".phases").replaceChildren(
    ...phases.map((at, number) => make("span", { style: `flex-grow:${(phases[number + 1] ?? frames.length) - at}` }, frames[at].phase)),
  );
  find(".jump").replaceChildren(new Option("Jump to…", ""), ...stops.map((at) => new Option(frames[at].stop, at)));
  button("practice").hidden = !frames.some((frame) => frame.question);
  button("zoom").hidden = !pool.some((piece) => piece.includes('class="node'));

  on(root, "click", (event) => actions[event.target.closest("[data-do]")?.dataset.do]?.());
  on(root, "pointerover", explain);
  on(root, "pointerleave", () => (find(".hint").hidden = true));
  on(find(".scrubber"), "input", (event) => go(Number(event.target.value)));
  on(find(".jump"), "change", (event) => {
    go(Number(event.target.value || state.at));
    event.target.value = "";
  });
  on(document, "keydown", press, true);
  // What stands above the player can change height without any event reaching it.
  const watching = setInterval(resize, 200);
  on(window, "resize", resize);
  signal.onabort = () => (pause(), clearInterval(watching));
  delete root.dataset.size;
  resize();
}

function shrinkToFit(element) {
  // The sentence and the arithmetic keep their height, so it is their paragraph that shrinks.
  const text = element.matches(".body") ? element : element.firstElementChild;
  const overflows = () => element.scrollHeight > element.clientHeight + 1 || element.scrollWidth > element.clientWidth + 1;
  if (!overflows()) return;
  for (let size = parseFloat(getComputedStyle(text).fontSize); size > 9 && overflows(); ) text.style.fontSize = `${(size *= 0.92)}px`;
}

// `views` holds the last view of each whole drawing, so that a step without a focus leaves the picture still.
function closeIn(drawing, views) {
  const focus = drawing.querySelector(".node.focus") ?? drawing.querySelector(".node.lit");
  const [view, whole] = [drawing.getBoundingClientRect(), drawing.viewBox.baseVal];
  const key = drawing.getAttribute("viewBox");
  if (focus) views.set(key, focus.transform.baseVal[0].matrix);
  if (!views.has(key)) return;
  const { e: x, f: y } = views.get(key);
  const [width, height] = [Math.min(view.width * 1.2, whole.width), Math.min(view.height * 1.2, whole.height)];
  const within = (middle, span, total) => Math.max(0, Math.min(middle - span / 2, total - span));
  drawing.setAttribute("viewBox", `${within(x, width, whole.width)} ${within(y, height, whole.height)} ${width} ${height}`);
}

function offerToSave(drawing) {
  const offer = (format) => make("button", { title: `Save this picture as ${format}`, onclick: () => save(drawing, format) }, format);
  drawing.closest("section").append(make("div", { className: "save" }, offer("SVG"), offer("PNG")));
}

async function save(drawing, format) {
  const copy = drawing.cloneNode(true);
  const [width, height] = ["width", "height"].map((name) => Number(copy.getAttribute(name)));
  copy.setAttribute("viewBox", `0 0 ${width} ${height}`);
  copy.removeAttribute("style");
  copy.insertAdjacentHTML("afterbegin", '<rect width="100%" height="100%" fill="#fff"/>');
  let href = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(copy))}`;
  if (format === "PNG") {
    const image = make("img", { src: href });
    await image.decode();
    const scale = Math.min(3, 16000 / width);
    const canvas = make("canvas", { width: width * scale, height: height * scale });
    canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
    href = canvas.toDataURL();
  }
  make("a", { href, download: `tree.${format.toLowerCase()}` }).click();
}
