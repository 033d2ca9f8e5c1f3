// Looks after the page's one event stream, and says when it is down.
const stream = document.getElementById("stream");
const banner = document.getElementById("connection");
let connection, watchdog;

const showDown = (isDown) => (banner.textContent = isDown ? banner.dataset.down : "");
const reconnect = () => connection?.reader?.cancel(); // htmx then opens a new one

// A phone that changes network can leave a stream open but dead.
const giveUp = () => connection.reader && document.dispatchEvent(new Event("connection:silent"));
document.addEventListener("connection:silent", reconnect);

function heardFromServer(event) {
  connection = event.detail.connection;
  showDown(false);
  clearTimeout(watchdog);
  // The server speaks each second while a clock runs, and otherwise every 15.
  watchdog = setTimeout(giveUp, document.querySelector(".clock.running, #first-move") ? 2700 : 20_000);
}

stream.addEventListener("htmx:sse:after:connection", heardFromServer);
stream.addEventListener("htmx:sse:after:message", heardFromServer);
stream.addEventListener("htmx:sse:error", () => showDown(true));
window.addEventListener("offline", () => showDown(true));
window.addEventListener("online", reconnect);
document.addEventListener("stream:outdated", reconnect);

// A hidden tab keeps its stream only while it waits for an opponent, so that its title can say
// "Your turn". Browsers allow few connections, so it opens no new one until it is shown, unless a
// place in the queue or the lobby depends on it.
const isHiddenWithout = (reason) => document.hidden && !document.querySelector(reason);
const restIfHidden = () => isHiddenWithout("[data-awaiting], [data-seeking]") && reconnect();
stream.addEventListener("htmx:sse:after:message", restIfHidden);
htmx.config.sse.pauseOnBackground = false;
for (const name of ["htmx:before:request", "htmx:sse:before:connection"]) {
  stream.addEventListener(name, (event) => isHiddenWithout("[data-seeking]") && event.preventDefault());
}
// A phone may have cut the stream meanwhile, without a word.
document.addEventListener("visibilitychange", () => (document.hidden ? restIfHidden() : reconnect()));

// A game that has begun elsewhere shows in the title, which the page's own updates may replace.
let prefix = "";
document.addEventListener("htmx:after:swap", () => {
  const title = document.title.replace(prefix, "");
  const alert = document.querySelector("[data-alert]")?.dataset.alert;
  prefix = alert ? `${alert} · ` : "";
  if (document.title !== prefix + title) document.title = prefix + title;
});
