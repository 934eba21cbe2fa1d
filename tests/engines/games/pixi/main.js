import { Application, Assets, Graphics, Sprite, Text } from "pixi.js";

async function main() {
  const app = new Application();
  await app.init({ resizeTo: window, background: "#20305c" });
  document.body.append(app.canvas);
  const texture = await Assets.load("/balloon.png");
  const { width, height } = app.screen;
  let [score, darts] = [0, 4];

  app.stage.addChild(new Graphics().rect(0, height - 30, width, 30).fill("#3c8c46"));
  const label = app.stage.addChild(new Text({ text: "0", style: { fill: "white", fontSize: 28 } }));
  const balloons = Array.from({ length: 12 }, () => {
    const balloon = app.stage.addChild(new Sprite({ texture, anchor: 0.5, eventMode: "static" }));
    balloon.position.set(Math.random() * width, Math.random() * height);
    return balloon.on("pointerdown", () => {
      score += 500;
      balloon.y = height + 40;
    });
  });

  app.stage.eventMode = "static";
  app.stage.hitArea = app.screen;
  app.stage.on("pointerdown", ({ global }) => {
    if (darts === 0) return;
    const nearest = Math.min(...balloons.map(({ x, y }) => Math.hypot(x - global.x, y - global.y)));
    score += Math.max(1, Math.round(200 - nearest));
    label.text = score;
    window.ranked?.score(score);
    if (--darts === 0) window.ranked?.end();
  });

  app.ticker.add(({ deltaTime, lastTime }) => {
    for (const [index, balloon] of balloons.entries()) {
      balloon.x += Math.sin(lastTime / 500 + index) * deltaTime;
      balloon.y = balloon.y < -40 ? height + 40 : balloon.y - (1 + index / 6) * deltaTime;
    }
  });
}

main();
