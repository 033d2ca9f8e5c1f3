// A class makes the board fill the viewport. The Fullscreen API, where there is one, hides the rest.
const page = document.getElementById("main");

function setFullscreen(isOn) {
  page.classList.toggle("fullscreen", isOn);
  if (isOn) document.documentElement.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

document.getElementById("resize").addEventListener("click", (event) => {
  event.preventDefault();
  setFullscreen(!page.classList.contains("fullscreen"));
});
document.addEventListener("keydown", (event) => event.key === "Escape" && setFullscreen(false));
document.addEventListener("fullscreenchange", () => document.fullscreenElement || setFullscreen(false));
