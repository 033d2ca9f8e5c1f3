// Short, quiet tones. This file loads only for a player who has turned sound on.
const TUNES = { move: [392], score: [523, 784], low: [880, 880], loop: [523, 659, 784] };
let audio;

function play(name) {
  audio ??= new AudioContext();
  audio.resume();
  if (!navigator.userActivation?.hasBeenActive && audio.state !== "running") return; // or they would pile up
  TUNES[name].forEach((frequency, index) => {
    const at = audio.currentTime + index * 0.08;
    const [tone, volume] = [new OscillatorNode(audio, { frequency }), new GainNode(audio)];
    volume.gain.setValueAtTime(0.07, at).exponentialRampToValueAtTime(0.001, at + 0.12);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + 0.12);
  });
}

// The count that grows with each move: plies in one game, points in the other.
const board = document.querySelector("#game, #chain");
const progress = () => Number(board.dataset.ply ?? board.dataset.score);
let heard = progress();
document.addEventListener("htmx:after:swap", () => {
  if (progress() > heard) play(board.querySelector(".gain") ? "score" : "move");
  heard = progress();
});
document.addEventListener("chain:loop", () => play("loop"));

const warning = document.getElementById("time-warning");
const changes = { childList: true, characterData: true, subtree: true };
new MutationObserver(() => warning.textContent && play("low")).observe(warning, changes);
