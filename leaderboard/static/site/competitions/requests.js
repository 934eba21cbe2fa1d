// Calls to the routes of events and tournaments. Each answer also sets the time, since a phone's own may be wrong.

import { currentSigner } from "../../ui/account.js";
import { postWithPass } from "../../ui/actions.js";
import { getJson, postJson, siteUrl } from "../../ui/api.js";
import { forgetPass, passKey } from "../../ui/pass.js";

export { actionButton } from "../../ui/actions.js";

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

/** Gives null where the player backs out of signing in. @param {string} path */
export const send = (path, body = {}) => postWithPass(path, body).then((answer) => answer && setTime(answer));

/** Never asks a wallet for anything, so it needs no tap. Gives null where there is no good pass. @param {string} path */
export async function askWithPass(path) {
  if (!passKey()) return null;
  return postJson(path, { pass: passKey() }).then(setTime, (error) => {
    if (error.status !== 401) throw error;
    forgetPass();
    return null;
  });
}
