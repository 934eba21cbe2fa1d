// Calls to the routes of events and tournaments. Each answer also sets the time, since a phone's own may be wrong.

import { currentSigner } from "../../ui/account.js";
import { getJson, postJson, siteUrl } from "../../ui/api.js";
import { h, show } from "../../ui/dom.js";
import { forgetPass, passKey, requirePass } from "../../ui/pass.js";

let aheadMs = 0;

export const siteNow = () => Date.now() + aheadMs;

/** @param {string} id */
export const eventUrl = (id) => siteUrl(`/games#/event/${id}`);

/** @param {import("./types.js").Kind} kind @param {string} id As it stands in the address. */
export const pathOf = (kind, id) => `/api/${kind}s/${encodeURIComponent(id || "-")}`;

/** @param {any} answer */
function setTime(answer) {
  aheadMs = answer.now - Date.now();
  return answer;
}

/** With the current player's part in each event. @param {string} path @param {Record<string, string>} [query] */
export async function ask(path, query = {}) {
  const wallet = currentSigner()?.address;
  return setTime(await getJson(`${path}?${new URLSearchParams(wallet ? { ...query, wallet } : query)}`));
}

/** @param {import("./types.js").Kind} kind */
export const setSiteTime = async (kind) => void (await ask(`/api/${kind}s/open`));

/** Signs in where that is needed. Gives null where the player backs out. @param {string} path */
export async function send(path, body = {}) {
  async function attempt() {
    const pass = await requirePass();
    return pass && setTime(await postJson(path, { ...body, pass: pass.key }));
  }
  return attempt().catch((error) => {
    if (error.status !== 401) throw error;
    forgetPass();
    return attempt();
  });
}

/** Never asks a wallet for anything, so it needs no tap. Gives null where there is no good pass. @param {string} path */
export async function askWithPass(path) {
  if (!passKey()) return null;
  return postJson(path, { pass: passKey() }).then(setTime, (error) => {
    if (error.status !== 401) throw error;
    forgetPass();
    return null;
  });
}

/**
 * A button that rests while it acts, and the notice in which it says what went wrong.
 * @param {string} kind @param {() => Promise<unknown>} act @param {unknown[]} label
 */
export function actionButton(kind, act, ...label) {
  const failure = h("p", { class: "notice bad", role: "alert" });
  const button = h("button", { class: `button ${kind}`, type: "button", onclick }, label);
  async function onclick() {
    button.disabled = true;
    show(failure);
    await act().catch((error) => show(failure, error.message));
    button.disabled = false;
  }
  return { button, failure };
}
