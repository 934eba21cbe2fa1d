// What each kind of fruit looks like. All is drawn in a circle of radius 1.

/** @typedef {CanvasRenderingContext2D} Pen */

const TURN = 2 * Math.PI;
const INK = "#35200f";

/** @type {{ name: string, skin: string, shade: string, marks?: (pen: Pen) => void }[]} */
export const FRUITS = [
  { name: "Blueberry", skin: "#7f9cff", shade: "#4a5fd0" },
  { name: "Cherry", skin: "#ff5577", shade: "#c21f4a", marks: leaf },
  { name: "Lime", skin: "#b5e655", shade: "#6fae25", marks: dimples },
  { name: "Plum", skin: "#c583f2", shade: "#8845c0", marks: crease },
  { name: "Orange", skin: "#ffa733", shade: "#e06f10", marks: dimples },
  { name: "Apple", skin: "#ff6550", shade: "#c42d26", marks: leaf },
  { name: "Peach", skin: "#ffc9b0", shade: "#f58a86", marks: crease },
  { name: "Coconut", skin: "#c49468", shade: "#85562f", marks: dimples },
  { name: "Melon", skin: "#ffe770", shade: "#e0b52c", marks: stripes },
  { name: "Watermelon", skin: "#62cf6a", shade: "#23874a", marks: stripes },
];

/** @param {Pen} pen @param {number} x @param {number} y @param {number} radius @param {string} colour */
export function disc(pen, x, y, radius, colour) {
  pen.fillStyle = colour;
  pen.beginPath();
  pen.arc(x, y, radius, 0, TURN);
  pen.fill();
}

/**
 * @param {Pen} pen
 * @param {{ kind: number, x: number, y: number, radius: number, angle?: number }} fruit
 * @param {boolean} [worried]
 */
export function drawFruit(pen, { kind, x, y, radius, angle = 0 }, worried = false) {
  const { skin, shade, marks } = FRUITS[kind];
  pen.save();
  pen.translate(x, y);
  pen.scale(radius, radius);
  disc(pen, 0, 0, 1, shade);
  disc(pen, -0.04, -0.06, 0.89, skin);
  disc(pen, -0.45, -0.5, 0.15, "#ffffff70");
  pen.rotate(angle);
  pen.lineCap = "round";
  pen.strokeStyle = pen.fillStyle = shade;
  marks?.(pen);
  face(pen, worried);
  pen.restore();
}

/** @param {Pen} pen @param {boolean} worried */
function face(pen, worried) {
  for (const side of [-1, 1]) {
    disc(pen, side * 0.5, 0.22, 0.13, "#ff407040");
    disc(pen, side * 0.3, 0, 0.11, INK);
    disc(pen, side * 0.3 - 0.03, -0.04, 0.04, "#fff");
  }
  if (worried) return disc(pen, 0, 0.3, 0.13, INK);
  pen.strokeStyle = INK;
  stroke(pen, 0.07, "M-.15 .2Q0 .38 .15 .2");
}

/** @param {Pen} pen */
function leaf(pen) {
  pen.fillStyle = "#5fbf55";
  pen.fill(new Path2D("M0-.66Q.1-1.05 .55-.88Q.4-.52 0-.66"));
  pen.strokeStyle = INK;
  stroke(pen, 0.07, "M0-.62L-.07-.92");
}

/** @param {Pen} pen */
function dimples(pen) {
  stroke(pen, 0.08, "M.2-.62h.01M.45-.52h.01M.27-.42h.01M-.3 .62h.01M-.08 .7h.01");
}

/** @param {Pen} pen */
function crease(pen) {
  stroke(pen, 0.06, "M0-.92Q.22-.65 .14-.32");
}

/** @param {Pen} pen */
function stripes(pen) {
  stroke(pen, 0.09, "M-.25-.88Q-1.15 0-.25 .88M.25-.88Q1.15 0 .25 .88M0-.9V-.35M0 .9V.55");
}

/** @param {Pen} pen @param {number} width @param {string} path In SVG's notation. */
function stroke(pen, width, path) {
  pen.lineWidth = width;
  pen.stroke(new Path2D(path));
}
