// A whole host, for any game of one player: it starts rounds, has them verified, and lists the scores that counted.

import { createHash, randomUUID } from "node:crypto";
import { jsonServer } from "./server.js";
import { Store } from "./store.js";
import { RequestRefused, TRUSTED, verifier } from "./verifier.js";

const { PORT = "3000", SCORES_FILE = "scores.json" } = process.env;

const store = new Store(SCORES_FILE);

const server = jsonServer({
  // In place of your own accounts. Whoever holds a session is its user.
  "POST /guests": async () => ({ session: randomUUID() }),

  "POST /start": async ({ game = "noku/1", wallet, session, ...chosen }) => {
    // A player chooses among the game's own fields, and never a `user`, a `context` or a `seed`.
    const setup = pick(chosen, (await setupFields()).get(game));
    return verifier.ticket({ ...setup, game, ...(session ? { user: userOf(session) } : { wallet }) });
  },

  // A hidden game is played through this, a move at a time.
  "POST /move": ({ ticket, moves }) => verifier.move({ ticket, moves }),

  // The page calls this as the game ends, and may then take its time to sign.
  "POST /seal": async ({ ticket, moves }) => {
    const vouchedAt = TRUSTED ? Date.now() : undefined; // so that a retry does not make the seal late
    return { seal: await verifier.seal({ ticket, moves }, { vouchedAt }) };
  },

  "POST /finish": async ({ ticket, moves, score, signature, seal }) => {
    const verdict = await verifier.verify({ ticket, moves, score, signature, seal });
    // All that is credited comes from the verdict. `ticket_used` brings along an accept that may never have reached us.
    const accept = verdict.verdict === "accept" ? verdict : verdict.accepted;
    if (accept) store.credit([accept]);
    return verdict;
  },

  "GET /scores": async () => {
    const fields = await setupFields();
    return Object.values(store.accepts).map((accept) => {
      const { game, wallet, score } = accept;
      return { game, wallet, ...pick(accept, fields.get(game)), score };
    });
  },
});

/** The names of the fields that a player may choose, by game. */
async function setupFields() {
  const { games } = await verifier.games();
  return new Map(games.map((game) => [game.name, Object.keys(game.setup_fields).filter((name) => name !== "seed")]));
}

/**
 * @param {Record<string, unknown>} fields
 * @param {string[]} names
 */
function pick(fields, names = []) {
  return Object.fromEntries(names.filter((name) => fields[name] != null).map((name) => [name, fields[name]]));
}

/**
 * A user's id shows in public records, so it gives away neither a name nor the session.
 * @param {unknown} session
 */
function userOf(session) {
  if (typeof session !== "string") throw new RequestRefused(400, "The `session` is not one from /guests.");
  return createHash("sha256").update(session).digest("hex").slice(0, 24);
}

server.listen(Number(PORT), "127.0.0.1", () => console.log(`The host is at http://127.0.0.1:${PORT}`));

// The feed brings every accept, also one that came as this host was stopping.
for await (const page of verifier.follow({ after: store.cursor, onAway: ({ message }) => console.error(message) })) {
  if (page.restarted) console.error(`The feed has a gap. Accepts missed: ${page.missed ?? "unknown"}.`);
  for (const record of page.unreadable) console.error(`A record cannot be read: ${JSON.stringify(record)}`);
  store.credit(page.records.map(({ verdict }) => verdict), page.cursor);
}
