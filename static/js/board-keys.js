// Makes a board one tab stop, with arrow keys, Home and End moving between its dots.
const DOTS = '[role="grid"] button';

function setTabStop(stop) {
  for (const dot of document.querySelectorAll(DOTS)) dot.tabIndex = dot === stop ? 0 : -1;
}

function keepOneTabStop() {
  const current = document.querySelector(`${DOTS}:focus`) ?? document.querySelector(`${DOTS}[tabindex="0"]`);
  setTabStop(current ?? document.querySelector(DOTS));
}

function neighbour(dot, key) {
  const row = dot.closest('[role="row"]');
  const dotsOf = (element) => [...(element?.querySelectorAll("button") ?? [])];
  const dots = dotsOf(row);
  const place = dots.indexOf(dot);
  // Triangle's rows shrink, so Down from the end of one goes to the end of the next.
  const samePlace = (other) => dotsOf(other)[place] ?? dotsOf(other).at(-1);
  return {
    ArrowLeft: dots[place - 1] ?? dot,
    ArrowRight: dots[place + 1] ?? dot,
    ArrowUp: samePlace(row.previousElementSibling) ?? dot,
    ArrowDown: samePlace(row.nextElementSibling) ?? dot,
    Home: dots[0],
    End: dots.at(-1),
  }[key];
}

document.addEventListener("keydown", (event) => {
  if (!event.target.matches(DOTS) || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = neighbour(event.target, event.key);
  if (!next) return;
  event.preventDefault();
  next.focus();
});
document.addEventListener("focusin", (event) => {
  if (event.target.matches(DOTS)) setTabStop(event.target);
});
document.addEventListener("htmx:after:swap", keepOneTabStop);
keepOneTabStop();
