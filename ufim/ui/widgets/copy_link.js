// Streamlit adds one history entry for a page, and another for the parameters that the page then writes.
// The second replaces the first here, so that one press of Back leaves the page.
const pushState = History.prototype.pushState;
history.pushState = (state, title, url) => {
  const isBare = !location.search && new URL(url, location).pathname === location.pathname;
  return isBare ? history.replaceState(state, title, url) : pushState.call(history, state, title, url);
};

// navigator.clipboard does not exist on a classroom's plain HTTP address.
function copy(text) {
  const write = (event) => (event.clipboardData.setData("text/plain", text), event.preventDefault());
  document.addEventListener("copy", write, { once: true });
  return document.execCommand("copy");
}

export default function mount({ parentElement }) {
  const button = parentElement.querySelector("button");
  button.onclick = () => {
    button.textContent = copy(location.href) ? "Copied" : "Copy the address bar";
    setTimeout(() => (button.textContent = "Copy link"), 2000);
  };
}
