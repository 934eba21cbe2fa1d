// Room codes. The code is the room: N1.DN.21i3v9.RnJpZGF5IGR1ZWw.avz is normal, seed 123456789, "Friday duel".

import { BadInput } from "../bad-input.js";
import { forbiddenCharacter, strip } from "../text.js";
import { LEVELS, readLevel, readSeed } from "./setup.js";

const MAX_TITLE_CODE_POINTS = 32;
const MAX_TEXT_CODE_POINTS = 4096;
const RADIX = 36;
const CHECK_DIGITS = 3;
const FNV_OFFSET = 0x811c9dc5;
const FNV_PRIME = 0x01000193;

// With a title and without. Both are tried, since in "N1.DE.0.xkr.See you" the check looks like a title.
const SHAPES = [
  /N1\.D(?<letter>[ENH])\.(?<seed>[0-9a-z]{1,7})\.(?<title>[\w-]+)\.(?<check>[0-9a-z]{3})(?![0-9a-z])/gi,
  /N1\.D(?<letter>[ENH])\.(?<seed>[0-9a-z]{1,7})\.(?<check>[0-9a-z]{3})(?![0-9a-z])/gi,
];

export function makeRoom(asked) {
  const level = readLevel(asked.level);
  const seed = readSeed(asked.seed);
  const title = tidyTitle(asked.title ?? "");
  return { code: spell({ letter: level[0], seed: seed.toString(RADIX), title: pack(title) }), level, seed, title };
}

export function readRoom(text) {
  if (typeof text !== "string") throw new BadInput("The room must be text.");
  if ([...text].length > MAX_TEXT_CODE_POINTS) {
    throw new BadInput(`The room is over ${MAX_TEXT_CODE_POINTS} characters long. Give its code or link alone.`);
  }
  const candidates = SHAPES.flatMap((shape) => [...text.matchAll(shape)]).sort((a, b) => a.index - b.index);
  const found = candidates.find(({ groups }) => spell(groups).endsWith(groups.check.toLowerCase()));
  if (found) return roomOf(found.groups);
  if (candidates.length) throw new BadInput("The room code is mistyped or cut short. Copy the whole of it again.");
  throw new BadInput("The room holds no whole room code. One looks like N1.DE.0.xkr.");
}

function roomOf(parts) {
  try {
    const level = Object.keys(LEVELS).find((name) => name[0] === parts.letter.toLowerCase());
    const room = makeRoom({ level, seed: parseInt(parts.seed, RADIX), title: unpack(parts.title ?? "") });
    if (room.code !== spell(parts)) throw new BadInput("A room has one code, and this is another spelling.");
    return room;
  } catch (error) {
    throw new BadInput(`The room code is not valid. ${error.message}`);
  }
}

function tidyTitle(typed) {
  const title = strip(typed).normalize("NFC");
  if ([...title].length > MAX_TITLE_CODE_POINTS) {
    throw new BadInput(`The title may have ${MAX_TITLE_CODE_POINTS} characters at most.`);
  }
  const forbidden = forbiddenCharacter(title);
  if (forbidden) throw new BadInput(`The title may not hold the character ${forbidden}.`);
  return title;
}

function spell({ letter, seed, title }) {
  const body = `N1.D${letter.toUpperCase()}.${seed.toLowerCase()}${title ? `.${title}` : ""}`;
  const check = fnv1a(body) % RADIX ** CHECK_DIGITS;
  return `${body}.${check.toString(RADIX).padStart(CHECK_DIGITS, "0")}`;
}

function fnv1a(ascii) {
  return [...ascii].reduce((hash, letter) => Math.imul(hash ^ letter.charCodeAt(0), FNV_PRIME), FNV_OFFSET) >>> 0;
}

function pack(title) {
  const base64 = btoa(String.fromCharCode(...new TextEncoder().encode(title)));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unpack(base64url) {
  try {
    const binary = atob(base64url.replaceAll("-", "+").replaceAll("_", "/"));
    const bytes = Uint8Array.from(binary, (letter) => letter.charCodeAt(0));
    return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw new BadInput("Its title is not UTF-8 text.");
  }
}
