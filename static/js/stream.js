// Looks after the page's one event stream, and says when it is down.
const stream = document.getElementById("stream");
const banner = document.getElementById("connection");
const SILENCE_MS = 40_000; // the server speaks at least every 15 s
let connection, watchdog;

const showDown = (isDown) => (banner.textContent = isDown ? banner.dataset.down : "");
const reconnect = () => connection?.reader?.cancel(); // htmx then opens a new one

// A phone that changes network can leave a stream open but dead.
function heardFromServer(event) {
  connection = event.detail.connection;
  showDown(false);
  clearTimeout(watchdog);
  watchdog = setTimeout(reconnect, SILENCE_MS);
}

stream.addEventListener("htmx:sse:after:connection", heardFromServer);
stream.addEventListener("htmx:sse:after:message", heardFromServer);
for (const name of ["htmx:error", "htmx:response:error", "htmx:sse:error"]) {
  stream.addEventListener(name, (event) => {
    event.stopPropagation();
    showDown(true);
  });
}
window.addEventListener("offline", () => showDown(true));
window.addEventListener("online", reconnect);

// htmx drops the stream of a tab that becomes hidden, but not of one that opens hidden.
stream.addEventListener("htmx:sse:before:connection", (event) => {
  if (document.hidden) event.preventDefault();
});
