// The player for frames that do not exist yet. It holds one frame, and asks the page for the next instead of stepping.
// `data.switches` are buttons in the caption, so that they stay at hand while presenting.

const ASK_AGAIN_MS = 1000;

export default function mountLive(component) {
  const { parentElement, data, setTriggerValue } = component;
  const unmount = mount(component);
  const root = parentElement.querySelector(".player");
  const { player } = root;
  root.classList.add("live");
  player.advance = () => setTriggerValue("tick", (player.asked = Date.now()));
  if (!player.isLive) {
    player.isLive = true;
    // An answer without a new frame starts no motion, whose end would ask for the next.
    const watching = setInterval(() => {
      if (!player.lesson) return;
      if (!player.asked) player.actions.play(), (player.asked = Date.now());
      const wait = Math.max(ASK_AGAIN_MS, (2 * ASK_AGAIN_MS) / player.speed);
      if (player.playing && !player.endMotion && Date.now() - player.asked > wait) player.advance();
    }, ASK_AGAIN_MS / 4);
    player.signal.addEventListener("abort", () => clearInterval(watching));
  }
  showSwitches(root, data.switches, (name) => setTriggerValue("switched", name));
  return unmount;
}

function showSwitches(root, switches, report) {
  const box = root.querySelector(".switches") ?? make("div", { className: "switches" });
  if (!box.isConnected) root.querySelector(".dials").before(box);
  Object.entries(switches).forEach(([name, isOn], at) => {
    const button = box.children[at] ?? box.appendChild(make("button"));
    Object.assign(button, { textContent: name, ariaPressed: isOn, onclick: () => report(name) });
  });
}
