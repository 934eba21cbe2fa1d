// The jar on planck.

import * as planck from "./library.js";

export class World {
  #world = new planck.World({ gravity: { x: 0, y: -25 } });

  addWall(x, y, width, height) {
    this.#world.createBody({ position: { x, y } }).createFixture(new planck.Box(width / 2, height / 2));
  }

  addBall(x, y, radius, density) {
    const ball = this.#world.createDynamicBody({ position: { x, y } });
    ball.createFixture(new planck.Circle(radius), { density, restitution: 0.2 });
    return ball;
  }

  remove(ball) {
    this.#world.destroyBody(ball);
  }

  step() {
    this.#world.step(1 / 60);
  }

  pose(ball) {
    const { x, y } = ball.getPosition();
    return [x, y, ball.getAngle()];
  }
}
