// The jar on matter-js, which is tuned for pixels.

import Matter from "./library.js";

const { Bodies, Composite, Engine } = Matter;
const PIXELS = 40;

export class World {
  #engine = Engine.create({ gravity: { x: 0, y: -1 } });

  addWall(x, y, width, height) {
    const wall = Bodies.rectangle(x * PIXELS, y * PIXELS, width * PIXELS, height * PIXELS, { isStatic: true });
    Composite.add(this.#engine.world, wall);
  }

  addBall(x, y, radius, density) {
    const ball = Bodies.circle(x * PIXELS, y * PIXELS, radius * PIXELS, { density: density / 1000, restitution: 0.2 });
    Composite.add(this.#engine.world, ball);
    return ball;
  }

  remove(ball) {
    Composite.remove(this.#engine.world, ball);
  }

  step() {
    Engine.update(this.#engine, 1000 / 60);
  }

  pose({ position, angle }) {
    return [position.x / PIXELS, position.y / PIXELS, angle];
  }
}
