// A player's card: what it may hold, and its signed way to the leaderboard.

import { cardMessage } from "../../rules/messages.js";
import { ApiError, getJson, postJson } from "./api.js";

/** @typedef {{tag: string, colour: string, motto: string}} Card */
/** @typedef {{address: string, sign(text: string): Promise<string>}} Signer */

export const TAG_RULE = "2 to 16 letters of any script, digits, _ or -, and no spaces";

const MAX_MOTTO_CODE_POINTS = 60;
const TAG = /^(?=.{1,32}$)(?:\p{L}(?:\u200c|\u200d|[\p{Mn}\p{Mc}]){0,5}[\xb7\u0f0b\u30fb]?|[\p{Nd}_-]){1,16}$/u;
const TOO_SHORT = /^[^\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\u{20000}-\u{3ffff}]$/u;
/** Arabic and Indic scripts spell with joiners. The first group is one that belongs to a word. */
const JOINERS = /(?<=[\u0600-\u0dff])(\u200c|\u200d)|\u200c|\u200d/gu;
const INVISIBLE = /(?!\u200c|\u200d)[\p{Default_Ignorable_Code_Point}\u{13441}\u{13442}]|\u2d7f|\u{1107f}|\u{16fe4}/gu;
const LINE_BREAKS = /[\p{Cc}\u2028\u2029]+/gu;
const REORDERING_OR_BROKEN = /[\u202a-\u202e\u2066-\u2069\p{Cs}]/gu;
/** @type {Record<number, string>} */
const REFUSALS = {
  400: "This site cannot take one of those characters. Try a plainer name.",
  403: "That signature came too late, or is not this account's. Try again.",
};

/**
 * Drops what pasting brings along unseen, and spells accents in one way.
 * @param {Card} typed
 * @returns {Card}
 */
export const cleanCard = ({ tag, colour, motto }) => ({
  tag: tag.replace(INVISIBLE, "").replace(JOINERS, "$1").normalize().trim(),
  colour,
  motto: motto.replace(LINE_BREAKS, " ").replace(REORDERING_OR_BROKEN, "").normalize().trim(),
});

/**
 * For each field, what is wrong with it, or "".
 * @param {Card} card
 */
export const cardFaults = ({ tag, motto }) => ({
  tag: TAG.test(tag) && !TOO_SHORT.test(tag) ? "" : `A name has ${TAG_RULE}.`,
  motto: [...motto].length > MAX_MOTTO_CODE_POINTS ? `A motto has at most ${MAX_MOTTO_CODE_POINTS} characters.` : "",
});

/**
 * @param {Signer} signer
 * @param {Card} card
 */
export const saveCard = (signer, card) =>
  signAndPost(signer, "/api/cards", card, (audience, signed_at) => cardMessage({ ...card, audience, signed_at }));

/** @param {Signer} signer */
export const deleteCard = (signer) =>
  signAndPost(
    signer,
    "/api/cards/deletions",
    {},
    (audience, signed_at) => `Delete player card on ${audience} at ${signed_at}. No transaction, no fee.`,
  );

/**
 * Gives the site's answer. It throws an Error that is fit to show.
 * @param {Signer} signer
 * @param {string} path
 * @param {object} fields
 * @param {(audience: string, signedAtMs: number) => string} message
 */
export async function signAndPost(signer, path, fields, message) {
  const { audience, now: signed_at } = await getJson("/api/site");
  const signature = await signer.sign(message(audience, signed_at));
  try {
    return await postJson(path, { ...fields, wallet: signer.address, signed_at, signature });
  } catch (cause) {
    throw cause instanceof ApiError && cause.status in REFUSALS ? new Error(REFUSALS[cause.status], { cause }) : cause;
  }
}
