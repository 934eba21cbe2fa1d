// A minute's flight. Shoot rocks, and catch the stars that they leave: each is worth more than the last, until a crash.

import Phaser from "phaser";

/** @typedef {any} Thing An image with a body. Phaser's groups and callbacks do not keep its type. */

export const WIDTH = 420;
export const HEIGHT = 700;

const SECONDS = 60;
const TOP_SPEED = 900;
const KEY_SPEED = 420;
const BEST_STREAK = 10;
const ABOVE_A_FINGER = 70;
const FONT = { fontFamily: "system-ui, sans-serif", fontSize: 26, fontStyle: "bold", color: "#eef3ff" };
const { Between, FloatBetween } = Phaser.Math;

export class Flight extends Phaser.Scene {
  preload() {
    this.load.svg("ship", "ship.svg");
    this.load.svg("rock", "rock.svg");
    this.load.svg("star", "icon.svg");
  }

  create() {
    this.score = 0;
    this.streak = 1;
    this.secondsLeft = SECONDS;
    this.drawSky();

    this.ship = this.physics.add.image(WIDTH / 2, HEIGHT - 140, "ship").setCircle(16, 12, 12);
    this.ship.setCollideWorldBounds(true);
    this.shots = this.physics.add.group({ velocityY: -720 });
    this.rocks = this.physics.add.group();
    this.stars = this.physics.add.group({ gravityY: 220 });
    this.sparks = this.add.particles(0, 0, "dot", {
      emitting: false,
      lifespan: 450,
      speed: { min: 60, max: 240 },
      scale: { start: 1, end: 0 },
      tint: [0xffd54a, 0xff6b81, 0xb8b2d4],
    });
    this.physics.add.overlap(this.shots, this.rocks, (shot, rock) => this.shatter(shot, rock));
    this.physics.add.overlap(this.ship, this.stars, (_ship, star) => this.collect(star));
    this.physics.add.overlap(this.ship, this.rocks, (_ship, rock) => this.crash(rock));

    this.scoreText = this.add.text(16, 12, "0", FONT).setDepth(1);
    this.clockText = this.add.text(WIDTH - 16, 12, `${SECONDS}`, FONT).setOrigin(1, 0).setDepth(1);
    this.banner = this.add.text(WIDTH / 2, HEIGHT * 0.4, "Drag, or use the arrows\nCatch the stars", FONT);
    this.banner.setOrigin(0.5).setAlign("center").setDepth(1);
    this.tweens.add({ targets: this.banner, alpha: 0, delay: 2000, duration: 500 });

    this.keys = this.input.keyboard.createCursorKeys();
    this.target = null;
    this.input.on("pointerdown", this.follow, this).on("pointermove", this.follow, this);
    this.input.keyboard.on("keydown", () => {
      this.target = null;
    });
    this.time.addEvent({ delay: 220, loop: true, callback: () => this.fire() });
    this.time.addEvent({ delay: 1000, loop: true, callback: () => this.countDown() });
    this.dropRock();
  }

  update() {
    if (this.target) {
      const way = this.target.clone().subtract(this.ship).scale(14).limit(TOP_SPEED);
      this.ship.setVelocity(way.x, way.y);
    } else {
      const { left, right, up, down } = this.keys;
      this.ship.setVelocity((+right.isDown - +left.isDown) * KEY_SPEED, (+down.isDown - +up.isDown) * KEY_SPEED);
    }
    this.ship.angle = this.ship.body.velocity.x / 45;
    for (const group of [this.shots, this.rocks, this.stars]) {
      for (const thing of /** @type {Thing[]} */ ([...group.getChildren()])) {
        if (thing.y > HEIGHT + 60 || thing.y < (group === this.shots ? 0 : -200)) thing.destroy();
      }
    }
  }

  drawSky() {
    if (!this.textures.exists("dot")) {
      this.add.graphics().fillStyle(0xffffff).fillCircle(4, 4, 4).generateTexture("dot", 8, 8).destroy();
    }
    this.add.particles(0, -8, "dot", {
      x: { min: 0, max: WIDTH },
      speedY: { min: 140, max: 320 },
      scale: { min: 0.15, max: 0.4 },
      alpha: 0.6,
      lifespan: 5000,
      frequency: 160,
      advance: 5000,
    });
  }

  /** @param {Phaser.Input.Pointer} pointer */
  follow(pointer) {
    this.target = new Phaser.Math.Vector2(pointer.x, pointer.y - (pointer.wasTouch ? ABOVE_A_FINGER : 0));
  }

  fire() {
    this.shots.create(this.ship.x, this.ship.y - 30, "dot").setScale(0.8, 2.4).setTint(0x6ee7ff);
  }

  dropRock() {
    this.addRock(Between(40, WIDTH - 40), -50, FloatBetween(0.8, 1.2), Between(-25, 25));
    this.time.delayedCall(330 + this.secondsLeft * 9, () => this.dropRock());
  }

  /**
   * @param {number} x
   * @param {number} y
   * @param {number} size
   * @param {number} drift
   */
  addRock(x, y, size, drift) {
    const rock = this.rocks.create(x, y, "rock").setScale(size).setCircle(36, 4, 4);
    rock.setVelocity(drift, Between(110, 190) + (SECONDS - this.secondsLeft) * 2.5).setAngularVelocity(Between(-90, 90));
  }

  /**
   * @param {Thing} shot
   * @param {Thing} rock
   */
  shatter(shot, rock) {
    const { x, y, scale } = rock;
    shot.destroy();
    rock.destroy();
    this.sparks.explode(10, x, y);
    this.beep(140, "square");
    this.addPoints(5);
    if (scale > 0.7) for (const side of [-1, 1]) this.addRock(x + side * 20, y, scale / 2, side * Between(30, 80));
    this.stars.create(x, y, "star").setVelocityY(-60).setAngularVelocity(160);
  }

  /** @param {Thing} star */
  collect(star) {
    const points = 10 * this.streak;
    const label = this.add.text(star.x, star.y, `+${points}`, { ...FONT, fontSize: 20, color: "#ffd54a" }).setOrigin(0.5);
    this.tweens.add({ targets: label, y: "-=50", alpha: 0, duration: 600, onComplete: () => label.destroy() });
    star.destroy();
    this.beep(440 + 60 * this.streak, "sine");
    this.streak = Math.min(this.streak + 1, BEST_STREAK);
    this.addPoints(points);
  }

  /** @param {Thing} rock */
  crash(rock) {
    this.sparks.explode(24, rock.x, rock.y);
    rock.destroy();
    this.cameras.main.shake(180, 0.012);
    this.beep(70, "sawtooth");
    this.streak = 1;
    this.addPoints(-Math.min(this.score, 50));
  }

  /** @param {number} points */
  addPoints(points) {
    this.score += points;
    this.scoreText.setText(`${this.score}   ×${this.streak}`);
    window.ranked?.score(this.score);
  }

  countDown() {
    this.clockText.setText(`${--this.secondsLeft}`);
    if (this.secondsLeft > 0) return;
    this.physics.pause();
    this.time.removeAllEvents();
    this.banner.setText(`${this.score} points`).setAlpha(1);
    this.time.delayedCall(1000, () => this.input.once("pointerdown", () => this.scene.restart()));
    window.ranked?.end();
  }

  /**
   * @param {number} frequency
   * @param {OscillatorType} type
   */
  beep(frequency, type) {
    if (!(this.sound instanceof Phaser.Sound.WebAudioSoundManager)) return;
    const { context, destination } = this.sound;
    const [tone, volume] = [context.createOscillator(), context.createGain()];
    tone.type = type;
    tone.frequency.value = frequency;
    volume.gain.setValueAtTime(0.06, context.currentTime);
    volume.gain.exponentialRampToValueAtTime(0.001, context.currentTime + 0.15);
    tone.connect(volume).connect(destination);
    tone.start();
    tone.stop(context.currentTime + 0.15);
  }
}
