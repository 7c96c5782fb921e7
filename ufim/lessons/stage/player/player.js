// Shows the frames that Python made: the controls, the keys, and the place in the lesson.

const READING_MS = 2600;
const ADDRESS_AFTER_MS = 150;
const PHONE_WIDTH = 720;
const KEYS = {
  " ": "play", ArrowLeft: "back", ArrowRight: "next", PageUp: "back", PageDown: "next", Home: "first", End: "last",
  ArrowUp: "up", ArrowDown: "down", "+": "zoomIn", "=": "zoomIn", "-": "zoomOut", 0: "whole", e: "every", p: "present",
};
const SHIFTED_KEYS = { ArrowLeft: "skipBack", ArrowRight: "skipOn", "+": "zoomIn" };
const USES_KEYS = `textarea, canvas, [role=slider], [role=tab], [role=dialog] *, [role=listbox] *, [type=checkbox],
  input:not([type=radio], .scrubber, [aria-expanded=false])`;
const TOOLS = { zoomOut: ["−", "Zoom out"], zoomIn: ["+", "Zoom in"], whole: ["Fit", "Fit"], svg: ["SVG", "SVG"], png: ["PNG", "PNG"], tex: ["TikZ", "TikZ"] };

// A page switch removes a player, so each lesson's place is kept on the window.
const places = (window.ufimPlaces ??= new Map());
const players = (window.ufimPlayers ??= new Set());

// `parentElement` holds player.html. `data` is a Lesson's payload, to which these may be added:
//   place    Lessons with the same place are versions of one: mounting another moves to it, at the same stop.
//            A reader at the last step stays at the last step, which is how live frames arrive.
//   address  The name under which the page's address holds the step, as in #step=46.
//   fill     Reach to the bottom of the window.
//   inline   It stands in a page of prose, which keeps the wheel and the keys that scroll.
// With `setTriggerValue`, values can be dragged. The player fires a "step" event, whose detail counts from 1.
export default function mount({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".player");
  if (!root.player || root.player.signal.aborted) root.player = new Player(root);
  const { player } = root;
  player.report = setTriggerValue && ((change) => setTriggerValue("dragged", change));
  player.load(data);
  return () => player.running.abort();
}

function unpack(packed) {
  const bytes = Uint8Array.from(atob(packed), (letter) => letter.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

// The step of `frames` that corresponds to step `at` of `old`: as far past the same stop, or else the stop before.
function samePlace(old, at, frames) {
  if (at && at === old.length - 1) return frames.length - 1;
  for (let start = at; start >= 0; start--) {
    const found = old[start].stop ? frames.findIndex((frame) => frame.stop === old[start].stop) : -1;
    if (found < 0) continue;
    const next = frames.findIndex((frame, place) => place > found && frame.stop);
    const end = (next < 0 ? frames.length : next) - 1;
    return at > start && old[at + 1]?.stop ? end : Math.min(found + at - start, end);
  }
  return 0;
}

class Player {
  constructor(root) {
    this.root = root;
    this.running = new AbortController();
    this.signal = this.running.signal;
    this.find(".stage").replaceChildren();
    const on = (target, type, listener, options) =>
      target.addEventListener(type, (event) => this.lesson && listener(event), { signal: this.signal, ...options });
    on(root, "click", (event) => this.click(event));
    on(root, "pointerdown", (event) => this.drag(event));
    on(root, "pointerover", (event) => this.explain(event.target.closest("[data-hint]")));
    on(root, "pointerleave", () => this.explain(null));
    on(root, "wheel", (event) => this.wheel(event), { passive: false });
    on(root, "fullscreenchange", () => this.setPresenting(root.matches(":fullscreen")));
    on(this.find(".scrubber"), "input", (event) => this.go(Number(event.target.value), false));
    on(this.find(".jump"), "change", (event) => this.go(Number(event.target.value)));
    on(document, "keydown", (event) => this.press(event), { capture: true });
    on(window, "hashchange", () => this.go(this.addressed() ?? this.state.at));
    on(window, "resize", () => this.resize());
    // What stands above the player can change height without any event reaching it.
    const watching = setInterval(() => this.lesson && this.resize(), 200);
    players.add(this);
    this.signal.onabort = () => (this.pause(), this.endMotion?.(), clearInterval(watching), players.delete(this));
  }

  find = (selector) => this.root.querySelector(selector);
  button = (action) => this.find(`.bar [data-do=${action}]`);

  async load(data) {
    if (data.name === this.data?.name && data.place === this.data.place) return;
    this.data = data;
    clearTimeout(this.addressing); // The step of the lesson before must not reach the new one's address.
    const lesson = await unpack(data.packed);
    if (this.data !== data || this.signal.aborted) return;
    const place = data.place ?? data.name;
    if (!places.has(place)) places.set(place, { practice: false, every: false, folded: new Set() });
    const state = places.get(place);
    const isVersion = state === this.state;
    const stops = lesson.frames.map(({ stop }) => ({ stop }));
    this.lesson = lesson;
    if (state.name !== data.name) {
      const kept = state.stops && state.start === data.start;
      state.at = kept ? samePlace(state.stops, state.at, stops) : (this.isAddressOfAnother() ? data.start : (this.addressed() ?? data.start));
      Object.assign(state, { stops, name: data.name, start: data.start, answers: new Map() });
    }
    Object.assign(this, { state, asking: null });
    if (!isVersion) this.pause();
    const dial = this.root.getRootNode().activeElement?.dataset.dial;
    this.fillBar();
    this.measure();
    this.show(isVersion ? 1 : 0);
    // On a phone, a page's own controls fill the first screen.
    if (!isVersion && this.report && this.screen.narrow) this.root.scrollIntoView({ block: "nearest" });
    if (dial) [...this.root.querySelectorAll(`[data-dial="${dial}"]`)].at(-1)?.focus({ preventScroll: true });
  }

  // The lesson before may have written its step after the page had moved on to this one.
  isAddressOfAnother() {
    const written = window.ufimWrittenStep;
    return written?.hash === location.hash && written.place !== this.data.place;
  }

  addressed() {
    const step = parseInt(new URLSearchParams(location.hash.slice(1)).get(this.data.address));
    return Number.isNaN(step) ? undefined : clamp(step, 1, this.lesson.frames.length) - 1;
  }

  writeAddress() {
    const { address, start } = this.data;
    if (!address || this.signal.aborted || location.protocol === "about:" || (this.addressed() ?? start) === this.state.at) return;
    const hash = new URLSearchParams(location.hash.slice(1));
    hash.set(address, this.state.at + 1);
    history.replaceState(history.state, "", `#${hash}`);
    window.ufimWrittenStep = { hash: location.hash, place: this.data.place };
  }

  fillBar() {
    const { frames, notes, dials } = this.lesson;
    const where = (test) => frames.flatMap((frame, at) => (test(frame, at) ? [at] : []));
    this.stops = where((frame) => frame.stop);
    this.keySteps = where((frame) => frame.isKey);
    this.phases = where((frame, at) => frame.phase !== frames[at - 1]?.phase);
    const phase = (at, number) => make("span", { style: `flex-grow:${(this.phases[number + 1] ?? frames.length) - at}` }, frames[at].phase);
    this.find(".phases").replaceChildren(...this.phases.map(phase));
    this.find(".dots").replaceChildren(...this.keySteps.map((at) => make("i", { style: `left:${(100 * at) / (frames.length - 1)}%` })));
    this.find(".scrubber").max = frames.length - 1;
    this.find(".jump").replaceChildren(...this.stops.map((at) => new Option(frames[at].stop, at)));
    this.find(".notes").replaceChildren(...notes.map((note) => make("div", {}, note)));
    this.find(".dials").replaceChildren(...dials.map(dialElement));
    this.root.classList.toggle("draggable", Boolean(this.report));
    this.root.classList.toggle("inline", Boolean(this.data.inline));
    this.root.classList.toggle("single", frames.length === 1);
    this.button("practice").hidden = !frames.some((frame) => frame.question);
    this.button("every").hidden = !this.keySteps.length || this.keySteps.length === frames.length;
  }

  // Shows the present step, or its question. `direction` is 1 or -1 for a motion, and 0 for none.
  show(direction) {
    this.endMotion?.();
    const { lesson, state } = this;
    const frame = lesson.frames[state.at];
    const question = lesson.frames[this.asking]?.question;
    const marked = state.answers.has(state.at) && !question ? marking(frame.question, state.answers.get(state.at)) : "";
    this.root.classList.toggle("asking", Boolean(question));
    this.find(".sentence").replaceChildren(marked, question?.prompt ?? frame.sentence);
    this.find(".arithmetic").innerHTML = question ? "" : frame.arithmetic;
    const old = this.scene;
    const scene = (this.scene = this.makeScene((question ?? frame).scene));
    const form = this.find(".answer");
    if (form.matches(":focus-within") || old?.querySelector(".pickable:focus")) this.root.focus({ preventScroll: true });
    form.replaceChildren();
    if (question) ask(question, form, scene, (given) => this.answer(given));
    form.querySelector("input")?.focus({ preventScroll: true });
    this.showControls();
    const cameras = new Map([...named(old ?? scene, "picture")].map(([key, picture]) => [key, old && cameraOf(picture)]));
    // Known beforehand, it spares the browser styling a large drawing twice.
    for (const [key, picture] of named(scene, "picture")) picture.classList.toggle("cropped", Boolean(cameras.get(key)?.cropped));
    this.find(".stage").append(scene);
    for (const [key, picture] of named(scene, "picture")) aim(picture, cameras.get(key), this.screen);
    if (this.report) offerDials(this.root);
    const lights = lightFactors(this.find(".arithmetic"), scene);
    const done = () => {
      this.endMotion = null;
      old?.remove();
      if (this.playing) this.timer = setTimeout(() => this.advance(), READING_MS / this.speed / (this.keySteps.length ? 1 : 3));
    };
    clearTimeout(this.timer);
    if (!old || !direction || matchMedia("(prefers-reduced-motion: reduce)").matches) return done();
    const backwards = direction < 0;
    this.endMotion = move(...(backwards ? [scene, old] : [old, scene]), { backwards, speed: this.speed, lights, done });
  }

  get speed() {
    return Number(this.find(".speed").value);
  }

  makeScene(pieces) {
    const scene = make("div", { className: "scene", innerHTML: pieces.map((piece) => this.lesson.pool[piece]).join("") });
    const pictures = named(scene, "picture");
    for (const [key, picture] of pictures) {
      const [title, narrow] = [picture.querySelector("h3"), picture.querySelector("template")];
      if (narrow && this.screen.narrow) drawingOf(picture).replaceWith(narrow.content);
      const button = (action, text, ariaLabel = null) => {
        const made = make("button", { ariaLabel }, text);
        made.dataset.do = action;
        return made;
      };
      if (picture.matches(".small") && !this.screen.narrow) {
        title.replaceChildren(Object.assign(button("fold", title.textContent), { ariaExpanded: !this.state.folded.has(key) }));
        picture.classList.toggle("folded", this.state.folded.has(key));
      }
      if (this.screen.narrow && pictures.size > 1) title.append(button("turn", "More ›", "Next picture"));
      const tools = Object.entries(TOOLS).map(([action, words]) => button(action, ...words));
      if (drawingOf(picture)) picture.append(make("div", { className: "tools" }, ...tools));
    }
    (pictures.get(this.turnedTo) ?? scene.querySelector(".main")).classList.add("shown");
    return scene;
  }

  showControls() {
    const { state, lesson, data } = this;
    const right = [...state.answers].filter(([at, given]) => isRight(lesson.frames[at].question, given));
    const score = state.answers.size ? ` · ${right.length} of ${state.answers.size} right` : "";
    const keyStep = data.inline && !state.every && !state.practice ? this.keySteps.indexOf(state.at) + 1 : 0;
    const place = keyStep ? `Key step ${keyStep} of ${this.keySteps.length}` : `Step ${state.at + 1} of ${lesson.frames.length}`;
    this.find(".place").textContent = place + score;
    this.find(".scrubber").value = state.at;
    this.find(".notes").hidden = ![0, data.start, lesson.frames.length - 1].includes(state.at);
    this.find(".jump").value = this.stops.findLast((at) => at <= state.at);
    const phase = this.phases.findLastIndex((at) => at <= state.at);
    [...this.find(".phases").children].forEach((span, number) => span.classList.toggle("now", number === phase));
    for (const mode of ["practice", "every"]) this.button(mode).ariaPressed = state[mode];
    this.button("play").textContent = this.playing ? "Pause" : "Play";
    this.explain(null);
    // Browsers limit how often the address may change, and scrubbing would pass that.
    clearTimeout(this.addressing);
    this.addressing = setTimeout(() => this.writeAddress(), ADDRESS_AFTER_MS);
    this.root.dispatchEvent(new CustomEvent("step", { detail: state.at + 1, bubbles: true, composed: true }));
  }

  isVisited(at) {
    const { isKey, question } = this.lesson.frames[at];
    return this.state.every || !this.keySteps.length || isKey || (this.state.practice && question);
  }

  neighbour(direction) {
    const last = this.lesson.frames.length - 1;
    let at = clamp(this.state.at + direction, 0, last);
    while (at > 0 && at < last && !this.isVisited(at)) at += direction;
    return at;
  }

  go(at, moving = true) {
    this.pause();
    const direction = Math.sign(at - this.state.at) || (this.asking === null ? 0 : -1);
    if (!direction) return this.showControls();
    this.asking = this.turnedTo = null;
    this.state.at = at;
    this.show(moving ? direction : 0);
  }

  advance() {
    const { state } = this;
    const at = this.neighbour(1);
    if (this.asking !== null) return this.answer(null);
    if (at === state.at) return this.go(at);
    this.turnedTo = null;
    if (state.practice && this.lesson.frames[at].question && !state.answers.has(at)) this.asking = at;
    else state.at = at;
    if (this.asking !== null || at === this.lesson.frames.length - 1) this.pause();
    // A question comes at once: a motion towards it would show what it hides.
    this.show(this.asking === null ? 1 : 0);
  }

  answer(given) {
    this.state.answers.set(this.asking, given);
    this.go(this.asking);
  }

  pause() {
    this.playing = false;
    clearTimeout(this.timer);
  }

  setPresenting(presenting) {
    this.root.classList.toggle("presenting", presenting);
    this.button("present").ariaPressed = presenting;
    this.resize();
  }

  actions = {
    first: () => this.go(0),
    last: () => this.go(this.lesson.frames.length - 1),
    back: () => this.go(this.asking === null ? this.neighbour(-1) : this.state.at),
    next: () => (this.pause(), this.advance()),
    skipBack: () => this.go(this.stops.findLast((at) => at < this.state.at) ?? 0),
    skipOn: () => this.go(this.stops.find((at) => at > this.state.at) ?? this.lesson.frames.length - 1),
    play: () => {
      if (this.playing) return this.go(this.state.at);
      const again = this.state.at === this.lesson.frames.length - 1;
      if (again) this.state.at = 0;
      this.playing = true;
      if (again) this.show(0);
      else this.advance();
    },
    every: () => ((this.state.every = !this.state.every), this.showControls()),
    practice: () => {
      this.state.practice = !this.state.practice;
      this.state.answers.clear();
      this.asking = null;
      this.show(0);
    },
    present: () => {
      const presenting = !this.root.matches(".presenting");
      this.root.focus({ preventScroll: true });
      this.setPresenting(presenting);
      if (presenting && document.fullscreenEnabled) this.root.requestFullscreen();
      else if (document.fullscreenElement) document.exitFullscreen();
    },
    fold: ({ dataset }) => {
      if (!this.state.folded.delete(dataset.picture)) this.state.folded.add(dataset.picture);
      this.show(0);
      named(this.scene, "picture").get(dataset.picture).querySelector("button").focus();
    },
    turn: ({ dataset }) => {
      const keys = [...named(this.scene, "picture").keys()];
      this.turnedTo = keys[(keys.indexOf(dataset.picture) + 1) % keys.length];
      this.show(0);
    },
    up: (picture) => pan(picture, 0, 60),
    down: (picture) => pan(picture, 0, -60),
    zoomIn: (picture) => zoomBy(picture, 1.25),
    zoomOut: (picture) => zoomBy(picture, 0.8),
    whole: (picture) => toggleWhole(picture, this.screen),
    svg: (picture) => this.save(picture, "svg"),
    png: (picture) => this.save(picture, "png"),
    tex: (picture) => this.save(picture, "tex"),
    figures: () => saveFigures(this.lesson, this.keySteps.length ? this.keySteps : this.lesson.frames.keys()),
  };

  save(picture, format) {
    this.endMotion?.();
    saveFigure(drawingOf(picture), format, `${picture.querySelector("h3").firstChild.textContent} step ${this.state.at + 1}`);
  }

  click({ target }) {
    this.actions[target.closest("[data-do]")?.dataset.do]?.(target.closest("section"));
    const stop = target.closest("[data-stop]")?.dataset.stop;
    const there = this.stops.filter((at) => this.lesson.frames[at].stop === stop);
    if (there.length) this.go(there.findLast((at) => at <= this.state.at) ?? there[0]);
  }

  // Of several players, the keys go to the one that has the focus, or else to the one most in view.
  hasKeys(target) {
    const seen = ({ root }) => (root.checkVisibility() ? Math.min(boxOf(root).bottom, innerHeight) - Math.max(boxOf(root).top, 0) : -Infinity);
    const ranked = [...players].filter((player) => seen(player) > -Infinity).sort((a, b) => seen(b) - seen(a));
    return this === (ranked.find((player) => player.root.contains(target) && seen(player) > 0) ?? ranked[0]);
  }

  press(event) {
    const [target] = event.composedPath();
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey || !this.hasKeys(target)) return;
    const vertical = { ArrowUp: 1, ArrowDown: -1 }[event.key];
    const choice = this.lesson.frames[this.asking]?.question.choices[event.key - 1];
    const isOurs = this.root.contains(target);
    const { top, bottom } = boxOf(this.root);
    const isInView = Math.abs((top + bottom) / 2 - innerHeight / 2) < innerHeight / 2;
    if (this.data.inline && !(isInView && (isOurs || /Left|Right/.test(event.key)))) return;
    let action = this.actions[(event.shiftKey ? SHIFTED_KEYS : KEYS)[event.key]];
    if (vertical && target.dataset?.dial) action = () => grip(this.root, target, this.lesson.dials, this.report)(vertical);
    else if (vertical && (!isOurs || target.matches("select")) && !target.matches("body")) return;
    else if (isOurs ? target.matches(".answer input") && !event.key.startsWith("Page") : target.closest(USES_KEYS)) return;
    else if (!isOurs && event.key.trim().length === 1 && target.matches("input:not([type=radio])")) return;
    else if (choice) action = () => this.answer(choice);
    else if (event.key === "Escape" && this.root.matches(".presenting")) action = this.actions.present;
    if (!action) return;
    event.preventDefault();
    event.stopPropagation();
    action(this.scene.querySelector(".shown"));
  }

  // A drag turns a dial or pans a drawing, and a quick swipe of a finger steps.
  drag(down) {
    if (down.button || down.target.closest(".bar, .tools, form")) return;
    const dial = this.report && down.target.closest("[data-dial]");
    const turn = dial && grip(this.root, dial, this.lesson.dials, this.report);
    const picture = down.target.closest("section.cropped");
    const dragging = new AbortController();
    const on = (type, listener) => window.addEventListener(type, listener, { signal: dragging.signal });
    let last = down;
    on("pointermove", (event) => {
      if (turn) turn(Math.round((event.clientX - down.clientX) / PIXELS_PER_NOTCH));
      else if (picture) pan(picture, event.clientX - last.clientX, event.clientY - last.clientY);
      last = event;
    });
    on("pointercancel", () => dragging.abort());
    on("pointerup", (up) => {
      dragging.abort();
      const [across, along] = [up.clientX - down.clientX, up.clientY - down.clientY];
      const isSwipe = down.pointerType === "touch" && Math.abs(across) > Math.max(48, 2 * Math.abs(along));
      if (isSwipe && !turn && (!picture || up.timeStamp - down.timeStamp < 350)) this.actions[across < 0 ? "next" : "back"]();
    });
  }

  wheel(event) {
    const picture = event.target.closest("section");
    if (!picture?.camera || !(event.ctrlKey || (picture.matches(".cropped") && !this.data.inline))) return;
    event.preventDefault();
    if (event.ctrlKey) zoomBy(picture, Math.exp(-clamp(event.deltaY, -25, 25) / 100));
    else pan(picture, -event.deltaX, -event.deltaY);
  }

  explain(source) {
    const hint = this.find(".hint");
    hint.hidden = !source || (this.asking !== null && this.scene.contains(source));
    if (hint.hidden) return;
    hint.textContent = source.dataset.hint;
    const [around, box] = [boxOf(this.root), boxOf(source)];
    const fitsBelow = box.bottom + 8 + hint.offsetHeight < around.bottom;
    hint.style.left = `${clamp(box.left - around.left, 0, around.width - hint.offsetWidth)}px`;
    hint.style.top = `${(fitsBelow ? box.bottom + 6 : box.top - 6 - hint.offsetHeight) - around.top}px`;
  }

  // Sets the player's height and the size of its text. Returns whether anything changed.
  measure() {
    const { root } = this;
    const presenting = root.matches(".presenting");
    if (this.data.fill && !presenting) {
      // It ends where the window does, unless it starts so far down that the reader has to scroll to it anyway.
      let top = boxOf(root).top;
      for (let up = root; up; up = up.parentElement ?? up.getRootNode().host) top += up.scrollTop;
      const room = innerHeight - top - 12;
      root.style.height = `${Math.floor(room >= (root.clientWidth < PHONE_WIDTH ? 560 : 420) ? room : clamp(innerHeight - 70, 420, 700))}px`;
    }
    const [width, height] = [root.clientWidth, root.clientHeight];
    const size = `${width} ${height} ${presenting}`;
    if (size === this.screen?.size) return false;
    this.screen = { size, narrow: width < PHONE_WIDTH, zoom: clamp(Math.min(width / (presenting ? 1100 : 1330), this.data.inline && !presenting ? 3 : height / 520), 1, 3) };
    root.classList.toggle("narrow", this.screen.narrow);
    root.style.fontSize = `${15 * this.screen.zoom}px`;
    return true;
  }

  resize() {
    // A phone's keyboard resizes the window, which must not clear the answer that is being typed.
    if (!this.find(".narrow .answer input:focus") && this.measure()) this.show(0);
  }
}
