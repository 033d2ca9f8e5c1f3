// Turns a mouse, finger or pen into the dots that it passes over.
const SIZE = 6;
const REACH = 40; // from a dot's centre; a diagonal passes the dots beside it at 71
const STEP = 10;
const grid = document.getElementById("dots");
const count = document.getElementById("count");
let drag = null;
let ignoreClick = false;

function pointOf(event) {
  const box = grid.getBoundingClientRect();
  const scale = (SIZE * 100 + 20) / box.width;
  return { x: (event.clientX - box.left) * scale - 60, y: (event.clientY - box.top) * scale - 60 };
}

function dotAt({ x, y }, reach) {
  const [column, row] = [Math.round(x / 100), Math.round(y / 100)];
  const isOnBoard = Math.min(column, row) >= 0 && Math.max(column, row) < SIZE;
  return isOnBoard && Math.hypot(x - column * 100, y - row * 100) <= reach ? row * SIZE + column : null;
}

// Visits every point on the way, so that a fast swipe skips nothing.
function travel(to) {
  const from = drag.at;
  const steps = Math.ceil(Math.hypot(to.x - from.x, to.y - from.y) / STEP);
  for (let step = 1; step <= steps; step++) {
    const dot = dotAt({ x: from.x + ((to.x - from.x) * step) / steps, y: from.y + ((to.y - from.y) * step) / steps }, REACH);
    if (dot !== null) dotChain.reach(dot);
  }
  drag.at = to;
}

function move(event) {
  if (event.pointerId !== drag?.id) return;
  const point = pointOf(event);
  if (!drag.hasBegun) {
    // Until it leaves the first dot this may be a tap, which the button's own click handles.
    if (dotAt(point, Infinity) === drag.first) return;
    drag.hasBegun = ignoreClick = true;
    dotChain.drop();
    // A swipe aimed at dots that are about to move must not land on those that replace them.
    drag.isStale = dotChain.willMove(drag.first);
    dotChain.reach(drag.first);
  }
  if (drag.isStale) return;
  for (const sample of [...(event.getCoalescedEvents?.() ?? []), event]) travel(pointOf(sample));
  Object.assign(count.style, { left: `${event.clientX}px`, top: `${event.clientY}px` });
  dotChain.follow(point);
}

function stop(thenDo) {
  const { hasBegun } = drag;
  drag = null;
  dotChain.follow(null);
  if (hasBegun) thenDo();
}

document.addEventListener("pointerdown", (event) => {
  ignoreClick = !event.isPrimary;
  if (drag) stop(dotChain.drop); // a second finger
  if (!event.isPrimary || event.button !== 0 || !grid.contains(event.target)) return;
  const at = pointOf(event);
  const first = dotAt(at, Infinity);
  if (first !== null) drag = { id: event.pointerId, at, first, hasBegun: false };
});
document.addEventListener("pointermove", move);
document.addEventListener("pointerup", (event) => {
  if (event.pointerId !== drag?.id) return;
  move(event);
  stop(dotChain.play);
});
document.addEventListener("pointercancel", () => drag && stop(dotChain.drop));
grid.addEventListener("click", (event) => ignoreClick && event.detail > 0 && event.preventDefault());
grid.addEventListener("contextmenu", (event) => drag && event.preventDefault());
