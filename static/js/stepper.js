// Arrow keys step through a game, and the address bar and the scroll follow the position.
document.addEventListener("keydown", (event) => {
  const isModified = event.altKey || event.ctrlKey || event.metaKey || event.shiftKey;
  if (isModified || event.target.matches('input, textarea, select, [role="grid"] button')) return;
  const link = document.querySelector(`[aria-keyshortcuts="${CSS.escape(event.key)}"]`);
  if (!link) return;
  event.preventDefault();
  link.click();
});

// Back and Forward count from the position last asked for, so that quick presses aren't lost.
let asked;
function step(event) {
  const link = event.target.closest("#stepper a[hx-get]");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const by = { "step-back": -1, "step-forward": 1 }[link.id];
  const query = new URL(link.href).searchParams;
  if (query.has("line") || query.has("move")) return void (asked = undefined);
  const stepper = document.getElementById("stepper");
  if (!by || "inBranch" in stepper.dataset) {
    return void (asked = Number(query.get("ply") ?? document.querySelectorAll(".moves a").length));
  }
  event.preventDefault();
  event.stopPropagation();
  const ply = (asked ?? Number(stepper.dataset.ply)) + by;
  (document.getElementById(`ply-${ply}`) ?? document.getElementById(by < 0 ? "step-first" : "step-last")).click();
}
document.addEventListener("click", step, { capture: true });
document.addEventListener("htmx:error", () => (asked = undefined));
document.addEventListener("submit", () => (asked = undefined));

// The form holds the position, so a dot tapped before the last is answered waits for the new one.
let sent;
let held = [];
function holdTap(event) {
  if (event.target.id !== "try") return;
  const { id } = event.submitter;
  if (!event.target.matches(".htmx-request")) return void (sent = id);
  event.preventDefault();
  event.stopPropagation();
  if (![sent, ...held].includes(id)) held.push(id);
}
document.addEventListener("submit", holdTap, { capture: true });
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.sourceElement.matches("[hx-trigger]")) return; // the page's own, such as for values
  if (ctx.sourceElement.id !== "try" || ctx.response?.status !== 200) held = [];
  const next = held.shift();
  if (next) setTimeout(() => document.getElementById(next).click());
});

// A request for values is called off by the next one, which is no failure to tell the reader of.
function hushCalledOff(event) {
  const { ctx, error } = event.detail;
  if (error?.name === "AbortError" && ctx?.sourceElement.matches("[data-values]")) event.stopImmediatePropagation();
}
window.addEventListener("htmx:error", hushCalledOff, { capture: true });

// A tried dot adds to the browser's history, so Back takes it back. A step doesn't, or it would
// take a whole game of presses to leave.
let shown, query, wasTried;
document.addEventListener("htmx:before:swap", ({ detail: { ctx } }) => {
  if (!ctx.sourceElement.matches("[data-values]")) wasTried = ctx.sourceElement.matches("#try, #best-line");
});

function follow() {
  const { address } = document.getElementById("stepper").dataset;
  if (address === shown) return;
  if (shown) {
    history[wasTried ? "pushState" : "replaceState"](null, "", address);
    document.getElementById("stage").scrollIntoView({ block: "nearest" });
    // The link that was pressed may have gone with its position.
    if (document.activeElement === document.body) document.getElementById("step-forward").focus({ preventScroll: true });
  }
  shown = address;
  query = location.search;
  const current = document.querySelector(".moves [aria-current]");
  const list = current?.closest(".scroller");
  list?.scrollBy(0, current.getBoundingClientRect().top - list.getBoundingClientRect().top - list.clientHeight / 2);
}
document.addEventListener("htmx:after:swap", follow);
follow();

window.addEventListener("popstate", () => {
  if (location.search === query) return; // only the fragment has changed
  query = location.search;
  asked = undefined;
  htmx.ajax("GET", location.pathname + query, { source: "#step-back" });
});
