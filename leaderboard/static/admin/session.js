// A moderator's session. Games' pages can read all that this site stores in a browser, so it is stored nowhere.

import { currentSigner, onSignerChange } from "../ui/account.js";
import { ApiError, postJson } from "../ui/api.js";
import { h, show } from "../ui/dom.js";
import { isRefusal, tryAgain } from "../ui/loaded.js";

/** @type {string | null} */
let session = null;
let byPasskey = false;

export const isSignedIn = () => session !== null;

export const redraw = () => dispatchEvent(new Event("hashchange"));

function signOut() {
  session = null;
  redraw();
}
onSignerChange(() => (session && byPasskey) || signOut());

/** @param {string} opened A passkey's session. */
export function openWith(opened) {
  [session, byPasskey] = [opened, true];
  redraw();
}

export const signsActs = () => !byPasskey;

/** What shows that the moderator wants this act. @param {string} message */
export const proofOf = async (message) => (byPasskey ? { session } : { signature: await currentSigner().sign(message) });

export async function signIn() {
  const signer = currentSigner();
  const { challenge, message } = await postJson("/api/admin/challenges", { wallet: signer.address });
  const opened = await postJson("/api/admin/sessions", { challenge, signature: await signer.sign(message) });
  if (signer.address === currentSigner()?.address) [session, byPasskey] = [opened.session, false];
  redraw();
}

/** @param {string} route @param {object} fields */
export async function ask(route, fields) {
  try {
    return await postJson(`/api/admin/${route}`, { session, ...fields });
  } catch (error) {
    if (error instanceof ApiError && error.status === 401) signOut();
    throw error;
  }
}

/**
 * Gives an element at once, and fills it with `draw(answer)`.
 * @param {string} route @param {object} fields @param {(answer: any) => unknown} draw
 */
export function asked(route, fields, draw) {
  const element = h("div", { class: "stack" });
  function load() {
    show(element, h("p", { class: "empty" }, "Loading…"));
    ask(route, fields)
      .then(draw, (error) => tryAgain(error, load).slice(0, isRefusal(error) ? 1 : 2))
      .then((content) => show(element, content));
  }
  load();
  return element;
}
