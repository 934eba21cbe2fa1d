const canvas = document.getElementById("field");
const pen = canvas.getContext("2d");
const kick = new Audio("kick.wav");
const picture = new Image();
const ball = { x: 200, y: 60, vx: 70, vy: 0 };
let [score, kicks, before] = [0, 4, performance.now()];

function kickFrom(x) {
  if (kicks === 0) return;
  ball.vx = (ball.x - x) * 2 + Math.random() * 40;
  ball.vy = -300;
  kick.play().catch(() => {});
  score += Math.round(Math.abs(ball.vx) ** 0.8 + Math.abs(ball.y));
  localStorage.best = Math.max(score, localStorage.best ?? 0);
  window.ranked?.score(score);
  if (--kicks === 0) window.ranked?.end();
}

function press({ clientX }) {
  const { left, width } = canvas.getBoundingClientRect();
  kickFrom(((clientX - left) * canvas.width) / width);
}

function frame(now) {
  const seconds = (now - before) / 1000;
  before = now;
  ball.vy += 500 * seconds;
  ball.x = (ball.x + ball.vx * seconds + canvas.width) % canvas.width;
  ball.y = Math.min(ball.y + ball.vy * seconds, canvas.height - picture.height);
  if (ball.y === canvas.height - picture.height) ball.vy *= -0.8;

  pen.fillStyle = "#20305c";
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.drawImage(picture, ball.x, ball.y);
  pen.fillStyle = "white";
  pen.font = "20px sans-serif";
  const text = `${score} (best ${localStorage.best ?? 0})`;
  pen.fillText(text, (canvas.width - pen.measureText(text).width) / 2, 30);
  requestAnimationFrame(frame);
}

canvas.addEventListener("mousedown", press);
canvas.addEventListener("touchstart", (event) => {
  event.preventDefault();
  press(event.changedTouches[0]);
});
addEventListener("keydown", ({ code }) => code === "Space" && kickFrom(canvas.width / 2));
picture.onload = () => requestAnimationFrame(frame);
picture.src = "ball.png";
