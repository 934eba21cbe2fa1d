// Draws a round with Phaser, and passes on the player's moves.

import Phaser from "phaser";
import type { Round } from "replay-verifier-sdk";
import { DEPTH, LANES, type State } from "./rules";

const [WIDTH, HEIGHT, FLOOR] = [480, 480, 440];
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

const middleOf = (lane: number) => ((lane + 0.5) * WIDTH) / LANES;

export function createStage(parent: HTMLElement, play: (move: number) => void) {
  let round: Round<State> | undefined;

  class Sky extends Phaser.Scene {
    stars: Phaser.GameObjects.Star[] = [];
    basket!: Phaser.GameObjects.Rectangle;
    countdown!: Phaser.GameObjects.Text;

    create() {
      this.basket = this.add.rectangle(middleOf(1), FLOOR + 16, 110, 24, 0x4fe0b0);
      this.countdown = this.add.text(WIDTH / 2, HEIGHT / 2, "", { font: "bold 120px system-ui" }).setOrigin(0.5);
      this.input.on("pointerdown", ({ x }: Phaser.Input.Pointer) => play(Math.floor((x * LANES) / WIDTH)));
      this.input.keyboard?.on("keydown", ({ key }: KeyboardEvent) => {
        if (round && key in STEPS) play(round.state.lane + STEPS[key]);
      });
    }

    update() {
      if (!round) return;
      const { stars, lane } = round.state;
      this.basket.x = middleOf(lane);
      this.countdown.text = round.phase === "countdown" ? String(Math.ceil(-round.elapsedMs / 1000)) : "";
      while (this.stars.length < stars.length) this.stars.push(this.add.star(0, 0, 5, 12, 26, 0xffd166));
      this.stars.forEach((sprite, index) => {
        const star = stars[index];
        sprite.visible = Boolean(star);
        if (star) sprite.setPosition(middleOf(star.lane), (star.depth * FLOOR) / DEPTH);
      });
    }
  }

  const phaser = new Phaser.Game({
    parent,
    scene: Sky,
    backgroundColor: "#1c2046",
    // A press on the menu is none on the game.
    input: { windowEvents: false },
    scale: { mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH, width: WIDTH, height: HEIGHT },
  });

  return {
    /** Gives the line below the game. */
    draw(shown: Round<State>) {
      round = shown;
      return `Stars: ${shown.state.caught}. Lives: ${shown.state.lives}. (${shown.kind})`;
    },
    remove: () => phaser.destroy(true),
  };
}
