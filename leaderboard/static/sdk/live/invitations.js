// Makes and withdraws an invitation. A withdrawal is kept until the host has it, so it outlasts a drop or a reload.

import { ApiError, postJson } from "../../ui/api.js";
import { forgetPass, passKey, passWallet } from "../../ui/pass.js";
import { Stored } from "../../ui/storage.js";
import { toast } from "../../ui/toast.js";

/** @typedef {import("./types.js").PageGame} PageGame */

const RETRY_MS = 5000;

/** `{routes, id, wallet}` for each withdrawal that the host has yet to confirm. */
const unsent = new Stored("invitation-withdrawals", 1, []);

/**
 * Gives the id of the open invitation of the pass's holder.
 * @param {PageGame} game
 * @returns {Promise<string>}
 */
export async function invite(game) {
  await sendWithdrawals();
  return (await postWithPass(`${game.routes}/invitations`)).id;
}

/**
 * @param {PageGame} game
 * @param {string} id
 */
export function withdraw({ routes }, id) {
  unsent.set([...unsent.get(), { routes, id, wallet: passWallet() }]);
  sendWithdrawals().then(
    () => toast("Your invitation is withdrawn."),
    () => toast("Your invitation will be withdrawn as soon as the site answers. No match starts without you."),
  );
}

async function sendWithdrawals() {
  for (const { routes, id, wallet } of unsent.get()) {
    if (wallet !== passWallet()) continue;
    await postWithPass(`${routes}/invitations/${id}/withdrawal`);
    unsent.set(unsent.get().filter((/** @type {{id: string}} */ each) => each.id !== id));
  }
}

/** @param {string} path */
async function postWithPass(path) {
  try {
    return await postJson(path, { pass_key: passKey() });
  } catch (error) {
    if (error instanceof ApiError && error.status === 403) forgetPass();
    throw error;
  }
}

/** Keeps trying those that are left over, from this page or an earlier one. */
export function sendWithdrawalsSoon() {
  const retry = () => sendWithdrawals().catch(() => {});
  setInterval(retry, RETRY_MS);
  addEventListener("online", retry);
  retry();
}
