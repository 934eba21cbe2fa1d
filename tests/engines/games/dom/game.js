const tiles = document.querySelector("#tiles");
let [score, turns, dealtAt] = [0, 4, 0];

function deal() {
  const numbers = Array.from({ length: 9 }, () => 1 + Math.floor(Math.random() * 99));
  tiles.innerHTML = numbers.map((number) => `<button data-number="${number}">${number}</button>`).join("");
  dealtAt = Date.now();
}

tiles.addEventListener("click", ({ target }) => {
  if (!target.matches("button")) return;
  score += Number(target.dataset.number) + Math.max(0, 100 - Math.floor((Date.now() - dealtAt) / 50));
  document.getElementById("total").textContent = `${score.toLocaleString()} points`;
  window.ranked?.score(score);
  if (--turns > 0) return deal();
  for (const button of tiles.children) button.disabled = true;
  window.ranked?.end();
});

setInterval(() => tiles.children[Math.floor(Math.random() * 9)].classList.toggle("fresh"), 400);
deal();
