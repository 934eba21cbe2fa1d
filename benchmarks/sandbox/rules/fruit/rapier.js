// The jar on Rapier, whose module holds its WebAssembly as base64.

import * as rapier from "./library.js";

await rapier.init();

export class World {
  #world = new rapier.World({ x: 0, y: -25 });

  addWall(x, y, width, height) {
    this.#world.createCollider(rapier.ColliderDesc.cuboid(width / 2, height / 2).setTranslation(x, y));
  }

  addBall(x, y, radius, density) {
    const ball = this.#world.createRigidBody(rapier.RigidBodyDesc.dynamic().setTranslation(x, y));
    this.#world.createCollider(rapier.ColliderDesc.ball(radius).setDensity(density).setRestitution(0.2), ball);
    return ball;
  }

  remove(ball) {
    this.#world.removeRigidBody(ball);
  }

  step() {
    this.#world.step();
  }

  pose(ball) {
    const { x, y } = ball.translation();
    return [x, y, ball.rotation()];
  }
}
