/** A game, setup, room or log that the verifier answers with a 400. */
export class BadInput extends Error {
  name = "BadInput";
}
