// What a player asks the site to do.

import { postJson } from "./api.js";
import { h, show } from "./dom.js";
import { forgetPass, requirePass } from "./pass.js";

/** Signs in where that is needed. Gives null where the player backs out. @param {string} path @param {object} body */
export async function postWithPass(path, body) {
  async function attempt() {
    const pass = await requirePass();
    return pass && postJson(path, { ...body, pass: pass.key });
  }
  return attempt().catch((error) => {
    if (error.status !== 401) throw error;
    forgetPass();
    return attempt();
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
