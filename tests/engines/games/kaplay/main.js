import kaplay from "kaplay";

const k = kaplay({ width: 400, height: 300, letterbox: true, background: "#8ecdf0", global: false });
k.loadSprite("bird", "/bird.png");
k.loadSound("flap", "/flap.wav");
k.setGravity(900);

k.scene("game", () => {
  let [score, flaps] = [0, 4];
  const bird = k.add([k.sprite("bird"), k.pos(80, 100), k.area(), k.body()]);
  const label = k.add([k.text("0"), k.pos(12, 12)]);
  k.add([k.rect(k.width(), 30), k.pos(0, 270), k.area(), k.body({ isStatic: true }), k.color(60, 140, 70)]);

  function gain(points) {
    label.text = `${(score += points)}`;
    window.ranked?.score(score);
  }

  function flap() {
    bird.jump(420);
    k.play("flap");
    gain(Math.round(Math.abs(bird.pos.y)) + k.randi(1, 20));
    if (--flaps === 0) k.go("over", score);
  }

  k.loop(0.4, () => {
    const place = k.pos(k.width(), k.rand(60, 260));
    k.add([k.circle(8), place, k.area(), k.move(k.LEFT, 240), k.offscreen({ destroy: true }), "coin"]);
  });
  bird.onCollide("coin", (coin) => {
    k.destroy(coin);
    gain(100);
  });
  k.onKeyPress("space", flap);
  k.onMousePress(flap);
});

k.scene("over", (score) => {
  k.add([k.text(`${score} points`), k.pos(k.center()), k.anchor("center")]);
  window.ranked?.end();
});

k.onLoad(() => k.go("game"));
