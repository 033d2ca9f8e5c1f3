// The few things on a DotDuel page that HTML, CSS and htmx can't do. No rules live here.

// Replies can overtake each other, and an older board must never replace a newer one.
document.addEventListener("htmx:before:swap", (event) => {
  const { tasks } = event.detail;
  const incoming = tasks[0]?.fragment.querySelector("[data-version], [data-as-of]")?.dataset;
  if (Number(incoming?.version ?? incoming?.asOf) < Number(document.getElementById("game").dataset.version)) {
    const isTimeless = (task) => task.target?.matches("#notice, #readout, #time-warning, #talk, #said, #watchers");
    tasks.splice(0, tasks.length, ...tasks.filter(isTimeless));
  }
});

// A stream that reconnects sends the game again. If nothing has changed, a chosen move stays chosen.
document.addEventListener("htmx:before:swap", ({ detail: { ctx, tasks } }) => {
  const version = tasks[0]?.fragment.querySelector("[data-version]")?.dataset.version;
  if (ctx.sourceElement.id !== "stream" || !document.querySelector(`#turn-${version} #proposal`)) return;
  document.getElementById("game").dataset.version = version;
  tasks.splice(0, tasks.length, ...tasks.filter((task) => !task.target?.matches("#game, #panel, #announcer")));
});

// A new stream's first board is never too old, as the server may have been restored from a backup.
document.addEventListener("htmx:sse:after:connection", () => (document.getElementById("game").dataset.version = 0));

// Clear the move field once it has been understood; otherwise leave it ready to be typed over.
document.getElementById("typed-form").addEventListener("htmx:after:request", (event) => {
  const field = document.getElementById("typed");
  if (event.detail.ctx.response.status < 400) field.value = "";
  else field.select();
});

// A button that did its work may be gone, as Resign is. Don't drop the focus with it.
document.addEventListener("htmx:before:swap", () => {
  const focused = document.activeElement;
  const rescue = () => focused.isConnected || document.getElementById("after-board").focus({ preventScroll: true });
  setTimeout(rescue);
});

// A move that is to be confirmed puts the focus on its question, however it was chosen.
document.addEventListener("htmx:finally:request", ({ detail: { ctx } }) => {
  if (ctx.request.body?.has?.("ask_first")) document.getElementById("send-move")?.focus();
});

// A phrase has been chosen, so give the board back.
document.addEventListener("submit", ({ target }) => target.id === "say-form" && target.closest("[popover]").hidePopover(), true);

// T opens the move field. Only from the board, so it can't be set off from anywhere else.
document.getElementById("game").addEventListener("keydown", (event) => {
  if (event.key.toLowerCase() !== "t" || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  document.getElementById("in-words").open = true;
  document.getElementById("typed").focus();
});
