import Phaser from "phaser";
import { Flight, HEIGHT, WIDTH } from "./flight.js";

new Phaser.Game({
  type: Phaser.AUTO,
  backgroundColor: "#0b1026",
  scale: { width: WIDTH, height: HEIGHT, mode: Phaser.Scale.FIT, autoCenter: Phaser.Scale.CENTER_BOTH },
  physics: { default: "arcade" },
  scene: Flight,
});
