// A signature by the player in a seat, who may first have to connect.

import { currentSigner } from "../../ui/account.js";
import { playerName } from "../../ui/player.js";
import { chooseSigner } from "../../ui/sign-in.js";
import { SdkError } from "../errors.js";

/** @param {import("./types.js").Player} player */
export const signerOf = (player) => (currentSigner()?.address === player.wallet ? currentSigner() : null);

/** Gives null where the player backs out. @param {import("./types.js").Player} player @param {string} message */
export async function signAs(player, message) {
  if (!signerOf(player) && !(await chooseSigner())) return null;
  if (!signerOf(player)) throw new SdkError("refused", `Sign in as ${playerName(player)}, who played.`);
  return signerOf(player).sign(message);
}
