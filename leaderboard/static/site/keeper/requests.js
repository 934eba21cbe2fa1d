// Answers the page that frames the keeper.

import { currentSigner, useGuestKey } from "../../ui/account.js";
import { getJson, openSocket, postJson } from "../../ui/api.js";
import { changeName, editCard } from "../../ui/card-editor.js";
import { deleteMyData } from "../../ui/erasure.js";
import { bringGuestKey, saveGuestKey } from "../../ui/guest-sheets.js";
import { guestSeed, guestSigner, keepGuestSeed } from "../../ui/guest.js";
import { keptPass } from "../../ui/keeper.js";
import { refreshMe } from "../../ui/me.js";
import { answerChallenge } from "../../ui/pass.js";
import { Stored, readEntry } from "../../ui/storage.js";
import { audienceOfRound, mayOpen, mayPost } from "./limits.js";

/** @typedef {import("../../ui/keeper-types.js").KeeperRequest} KeeperRequest */

const SHEETS = { save: saveGuestKey, bring: bringGuestKey, erase: deleteMyData, card: editCard, name: changeName };
const REFUSED = "A game on another site may not do that in your name.";

/** `{wallet, key}` or null. */
const pass = new Stored("kept", 1, null);
/** Every name that the site has had, since a round that began under one counts after it has changed. */
const audiences = new Stored("audiences", 1, []);

/** @param {KeeperRequest} request @param {MessagePort} port */
export async function answer(request, port) {
  try {
    if (request.type === "socket") relaySocket(request.path, port);
    else port.postMessage({ value: await perform(request) });
  } catch (error) {
    const { message, status, code } = /** @type {import("../../ui/api.js").ApiError} */ (error);
    port.postMessage({ error: { message, status, code } });
  }
}

/** @param {KeeperRequest} request */
async function perform(request) {
  switch (request.type) {
    case "carry over":
      return carryOver(String(request.seed));
    case "guest":
      return { wallet: (await guest()).address, isStored: readEntry("guest-key") !== null };
    case "introduce":
      // A round may end while the connection is down.
      return void (await Promise.all([(await guest(request.wallet)).introduce(), learnAudience().catch(() => {})]));
    case "sign":
      return signRound(request.wallet, String(request.text));
    case "sign in":
      return signIn(request);
    case "sign out":
      return pass.set(null);
    case "post":
      if (!mayPost(request.path)) break;
      return postJson(request.path, withPass(request.fields), request.timeoutMs);
    case "show":
      return showSheet(request.sheet);
  }
  throw new Error(REFUSED);
}

/** Says whether that key is now stored here. It never takes another's place. @param {string} seed */
function carryOver(seed) {
  if (!guestSeed() && /^[0-9a-f]{64}$/.test(seed)) keepGuestSeed(seed);
  return readEntry("guest-key")?.value === seed;
}

/** The key is made if need be. @param {string} [wallet] Whom the page takes it for. */
async function guest(wallet) {
  const seed = guestSeed();
  if (!seed || currentSigner()?.address !== (await guestSigner(seed)).address) await useGuestKey();
  const signer = currentSigner();
  if (wallet && wallet !== signer.address) throw new Error("This browser has another guest key now. Reload the page.");
  return signer;
}

async function learnAudience() {
  const { audience } = await getJson("/api/site");
  audiences.set([...new Set([...audiences.get(), audience])]);
}

/** @param {string} wallet @param {string} text */
async function signRound(wallet, text) {
  const audience = audienceOfRound(text);
  if (audience && !audiences.get().includes(audience)) await learnAudience();
  if (!audiences.get().includes(audience)) throw new Error(REFUSED);
  return (await guest(wallet)).sign(text);
}

/** The page brings a wallet's answer to its challenge. The guest key's is made here. @param {{wallet: string, answer?: object}} asked */
async function signIn({ wallet, answer }) {
  pass.set(await postJson("/api/passes", answer ?? (await answerChallenge(await guest(wallet)))));
}

/** Only in a field that takes one, since the site may echo any other. @param {any} fields */
function withPass(fields) {
  const held = pass.get();
  if (!held) return fields;
  const standIn = keptPass(held.wallet);
  if (fields.event?.pass === standIn) return { ...fields, event: { ...fields.event, pass: held.key } };
  return fields.pass_key === standIn ? { ...fields, pass_key: held.key } : fields;
}

/** @param {string} path @param {MessagePort} port */
function relaySocket(path, port) {
  if (!mayOpen(path)) throw new Error(REFUSED);
  const socket = openSocket(path);
  socket.onopen = () => port.postMessage({ opened: true });
  socket.onmessage = (/** @type {MessageEvent} */ { data }) => port.postMessage({ data });
  socket.onclose = () => port.postMessage({});
  port.onmessage = ({ data }) => (data === null ? socket.close() : socket.send(JSON.stringify(withPass(JSON.parse(data)))));
}

/** Says whether the key is another once the player has closed it. @param {import("../../ui/keeper-types.js").KeeperSheet} name */
async function showSheet(name) {
  if (!Object.hasOwn(SHEETS, name)) throw new Error(REFUSED);
  if (name !== "bring") await guest().then(refreshMe);
  const before = guestSeed();
  const outcome = await SHEETS[name]();
  for (let sheet; (sheet = document.querySelector("dialog[open]")); )
    await new Promise((resolve) => sheet.addEventListener("close", resolve));
  return outcome === true || guestSeed() !== before;
}
