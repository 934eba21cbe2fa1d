// The lines that a wallet signs.

import { sha256Hex } from "./sha256.js";

export function scoreMessage({ template, ticket, moves, score }) {
  const digest = sha256Hex(ticket + JSON.stringify(moves));
  return template.replace("{score}", score).replace("{digest}", digest);
}

export function cardMessage({ audience, signed_at, tag, colour, motto }) {
  return (
    `Set player card on ${audience} at ${signed_at}. No transaction, no fee. ` +
    `Tag: ${tag} Colour: ${colour} Motto: ${motto}`
  );
}
