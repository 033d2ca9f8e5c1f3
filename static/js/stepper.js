// Arrow keys step through a game, and the address bar follows the position.
document.addEventListener("keydown", (event) => {
  if (event.target.matches("input, textarea, select") || event.altKey || event.ctrlKey || event.metaKey) return;
  const link = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!link) return;
  event.preventDefault();
  link.click();
});

let shown;
function follow() {
  const { address } = document.getElementById("stepper").dataset;
  if (address === shown) return;
  if (shown) history.replaceState(null, "", address);
  shown = address;
  const current = document.querySelector(".moves [aria-current]");
  const list = current?.closest(".scroller");
  list?.scrollBy(0, current.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2);
}
document.addEventListener("htmx:after:swap", follow);
follow();
