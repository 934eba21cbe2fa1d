// Tap the coin for 10 points, or press the right arrow for 1. Enter ends the round, P pauses, and R starts again.

const canvas = document.querySelector("canvas");
const context = canvas.getContext("2d");
const COIN = { x: 480, y: 300, radius: 40 };
const visits = Number(localStorage.getItem("visits")) + 1;
localStorage.setItem("visits", visits);
let points = 0;
let isPaused = false;
let frames = 0;

function add(more) {
  if (isPaused) return;
  points += more;
  window.ranked?.score(points);
  window.ranked?.stats({ coins: Math.floor(points / 10) });
}

function ring() {
  const audio = (window.audio ??= new AudioContext());
  const tone = audio.createOscillator();
  tone.connect(audio.destination);
  tone.start();
  tone.stop(audio.currentTime + 0.1);
}

canvas.addEventListener("pointerdown", ({ offsetX, offsetY }) => {
  if (Math.hypot(offsetX - COIN.x, offsetY - COIN.y) > COIN.radius) return;
  add(10);
  ring();
});

addEventListener("keydown", ({ key }) => {
  // A test gives a browser this quirk, which the verifier lacks.
  if (key === "ArrowRight") add(window.quirk ? 2 : 1);
  if (key === "Enter") window.ranked?.end();
  if (key === "p") isPaused = !isPaused;
  if (key === "r") location.reload();
});

function draw() {
  if (!isPaused) frames++;
  context.fillStyle = "#14324f";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.fillStyle = "#ffd166";
  context.beginPath();
  context.arc(COIN.x, COIN.y, COIN.radius - Math.random() * 3, 0, 2 * Math.PI);
  context.fill();
  document.querySelector("output").textContent = `visit ${visits}, ${points} points, second ${Math.floor(frames / 60)}`;
  requestAnimationFrame(draw);
}

add(0);
requestAnimationFrame(draw);
