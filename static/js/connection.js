// Says so when a post gets no answer from us: the network is down, or a proxy replied instead.
function sayUnsent(event) {
  if (event.target.matches("[data-background]")) return; // the player asked for nothing
  const notice = document.getElementById("notice");
  const sentence = document.createElement("p");
  sentence.textContent = notice.dataset.unsent;
  notice.replaceChildren(sentence);
}

document.addEventListener("htmx:error", sayUnsent);
document.addEventListener("htmx:response:error", (event) => {
  if (!event.detail.ctx.text.includes("<hx-partial")) sayUnsent(event);
});
