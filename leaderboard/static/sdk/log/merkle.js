// The Merkle tree of RFC 6962: that a leaf is in a tree, and that one tree begins with another.

import { concat } from "../../ui/bytes.js";
import { sameBytes, sha256 } from "./crypto.js";

/** @typedef {import("./types.js").Bytes} Bytes */
/** @typedef {{size: number, root: Bytes}} Tree */

const HASH_BYTES = 32;
const TILE_HEIGHT = 8;
const TILE_WIDTH = 2 ** TILE_HEIGHT;

/** @param {Bytes} left @param {Bytes} right */
const nodeHash = (left, right) => sha256(concat([1], left, right));

/** The left child holds the largest power of two that leaves something for the right. @param {number} start @param {number} end */
function split(start, end) {
  let width = 1;
  while (2 * width < end - start) width *= 2;
  return start + width;
}

/** @param {Tree} tree @param {number} index @param {Bytes} leaf @param {Bytes[]} path */
export async function includes({ size, root }, index, leaf, path) {
  const siblingIsLeft = [];
  for (let [start, end] = [0, size]; end - start > 1; ) {
    const middle = split(start, end);
    siblingIsLeft.unshift(index >= middle);
    [start, end] = index >= middle ? [middle, end] : [start, middle];
  }
  if (index >= size || path.length !== siblingIsLeft.length) return false;
  let node = await sha256(concat([0], leaf));
  for (const [at, sibling] of path.entries()) {
    node = await (siblingIsLeft[at] ? nodeHash(sibling, node) : nodeHash(node, sibling));
  }
  return sameBytes(node, root);
}

/**
 * Both roots are worked out from the very same hashes, so the tiles need no trust.
 * @param {Tree} later @param {Tree} earlier @param {(path: string) => Promise<Bytes>} readTile
 */
export async function beginsWith(later, earlier, readTile) {
  if (later.size <= earlier.size) return later.size === earlier.size && sameBytes(later.root, earlier.root);
  if (!earlier.size) return true;
  /** @type {Map<string, Promise<Bytes>>} */
  const tiles = new Map();

  /** @param {number} start @param {number} end @returns {Promise<Bytes>} */
  async function hashOf(start, end) {
    const level = levelOf(end - start);
    if (level === null || (start < earlier.size && earlier.size < end)) {
      const middle = split(start, end);
      return nodeHash(await hashOf(start, middle), await hashOf(middle, end));
    }
    const position = start / (end - start);
    const path = tilePath(level, Math.floor(position / TILE_WIDTH), later.size);
    const tile = tiles.get(path) ?? readTile(path);
    tiles.set(path, tile);
    const at = (position % TILE_WIDTH) * HASH_BYTES;
    const hash = new Uint8Array(HASH_BYTES);
    hash.set((await tile).subarray(at, at + HASH_BYTES));
    return hash;
  }

  return sameBytes(await hashOf(0, earlier.size), earlier.root) && sameBytes(await hashOf(0, later.size), later.root);
}

/** The level of the tiles whose hashes each cover this many leaves, if there is one. @param {number} leaves */
function levelOf(leaves) {
  const level = Math.round(Math.log2(leaves) / TILE_HEIGHT);
  return TILE_WIDTH ** level === leaves ? level : null;
}

/** @param {number} level @param {number} number @param {number} size */
function tilePath(level, number, size) {
  const groups = number.toLocaleString("en-US").split(",");
  const name = groups.map((group, at) => (at < groups.length - 1 ? "x" : "") + group.padStart(3, "0")).join("/");
  const width = Math.floor(size / TILE_WIDTH ** level) - number * TILE_WIDTH;
  return `tile/${level}/${name}${width < TILE_WIDTH ? `.p/${width}` : ""}`;
}
