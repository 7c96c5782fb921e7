
// Shows one chapter: its prose, its players and its exercises. The player's scripts come before this one.

// `data` is a chapter's payload. `setTriggerValue` is told the "chapter" that the reader turns to. It is also told when
// the link to the explorer is "followed", unless `data.explorer` has that explorer's address.
export default function mountChapter({ parentElement, data, setTriggerValue }) {
  const root = parentElement.querySelector(".course");
  if (root.number !== data.number) {
    const article = make("article", { innerHTML: data.html });
    article.prepend(make("p", { className: "kicker" }, `Chapter ${data.number} · ${data.title}`));
    article.append(ending(data));
    root.replaceChildren(contents(data), article);
    for (const exercise of root.querySelectorAll(".exercise")) offerExercise(exercise);
    for (const drawing of root.querySelectorAll(".still .drawing")) drawing.style.minWidth = `${LEAST_SCALE_ON_A_PHONE * sizeOf(drawing)[0]}px`;
    if (root.number) scrollToTop(root);
    root.number = data.number;
  }
  root.onclick = (event) => {
    const { chapter, explore } = event.target.closest("a")?.dataset ?? {};
    if (!(chapter || (explore && !data.explorer)) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    setTriggerValue(...(chapter ? ["chapter", Number(chapter)] : ["followed", true]));
  };
  const template = parentElement.querySelector(".empty-player");
  const stops = [...root.querySelectorAll("[data-player]")].map((host, at) => offerLessons(host, template, data.players[at], `${data.number} ${at}`));
  return () => stops.forEach((stop) => stop());
}

// The offline file, whose address holds the chapter.
function mountCourse({ chapters, explorer }) {
  let stop, shown;
  const show = (number) => {
    const data = { ...chapters[clamp(number || 1, 1, chapters.length) - 1], explorer };
    if (data.number === shown) return;
    shown = data.number;
    stop?.();
    stop = mountChapter({ parentElement: document.body, data, setTriggerValue: (_, chapter) => turn(chapter) });
    document.title = `${data.number}. ${data.title} · Frequent itemsets in uncertain data`;
  };
  const turn = (number) => {
    show(number);
    // A frame that was given its page as text has no address of its own.
    if (location.protocol !== "about:") location.hash = `chapter=${number}`;
  };
  const follow = () => show(parseInt(new URLSearchParams(location.hash.slice(1)).get("chapter")));
  addEventListener("hashchange", follow);
  follow();
}

// Not scrollIntoView, which would also scroll the page around a frame.
function scrollToTop(element) {
  for (let up = element; up; up = up.parentElement ?? up.getRootNode().host) up.scrollTop = 0;
}

function chapterLink({ explorer }, number, properties, ...children) {
  const link = make("a", { href: `${explorer ? "#" : "?"}chapter=${number}`, ...properties }, ...children);
  link.dataset.chapter = number;
  return link;
}

function contents(data) {
  const link = (title, at) =>
    chapterLink(data, at + 1, { ariaLabel: `${at + 1}. ${title}`, ariaCurrent: at + 1 === data.number ? "page" : null }, make("b", {}, at + 1), make("span", {}, title));
  return make("nav", { ariaLabel: "Chapters" }, ...data.titles.map(link));
}

function ending(data) {
  const { number, titles, link, explorer } = data;
  const where = explorer?.includes("//localhost") ? "In the explorer: run ufim first" : "In the explorer";
  const explore = make("a", { href: explorer ? `${explorer}/${link}` : link, target: explorer ? "_blank" : "" }, make("small", {}, where), "Try it on your own data");
  explore.dataset.explore = link;
  const next = titles[number] ? [chapterLink(data, number + 1, { className: "next" }, make("small", {}, `Chapter ${number + 1}`), `${titles[number]} →`)] : [];
  return make("footer", {}, explore, ...next);
}

// Returns a function that stops the player.
function offerLessons(host, template, { lessons, versions }, place) {
  let stop;
  const show = (chosen) => {
    host.chosen = chosen;
    host.querySelectorAll(".choices button").forEach((button, at) => (button.ariaPressed = at === chosen));
    stop = mount({ parentElement: host, data: { ...lessons[chosen], inline: true, place: `course ${place} ${versions || chosen}` } });
  };
  if (!host.firstChild) {
    const buttons = lessons.map(({ label }) => make("button", {}, label));
    host.append(...(lessons.length > 1 ? [make("div", { className: "choices" }, ...buttons)] : []), template.content.cloneNode(true));
  }
  host.querySelectorAll(".choices button").forEach((button, at) => (button.onclick = () => show(at)));
  show(host.chosen ?? 0);
  return () => stop();
}

// A wrong answer can be tried again. A right one, or giving up, shows the reasoning.
function offerExercise(exercise) {
  const question = JSON.parse(exercise.dataset.question);
  ask(question, exercise.querySelector("form"), exercise, (given) => {
    exercise.querySelector(".marking").replaceChildren(marking(question, given));
    exercise.querySelector(".why").hidden = given !== null && !isRight(question, given);
  });
}
