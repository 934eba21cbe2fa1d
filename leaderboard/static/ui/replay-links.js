// A replay's link names a ticket id. After it comes the room's code or the unlisted event's id, if the round has one.

/** @param {string} ticketId @param {string | null} [key] */
export const replayPath = (ticketId, key) => (key ? `${ticketId}/${key}` : ticketId);

/**
 * Gives the entry's address under a game's routes, and the query that opens its record too.
 * @param {string} path
 * @param {string[]} [known] Codes to try where the link has none.
 */
export function readReplayPath(path, known = []) {
  const [ticketId, key] = path.split("/");
  const pairs = (key ? [key] : known).map((each) => [each.includes(".") ? "room" : "event", each]);
  const query = pairs.length ? `?${new URLSearchParams(pairs)}` : "";
  return { entry: `entries/${encodeURIComponent(ticketId)}${query}`, query, key };
}
