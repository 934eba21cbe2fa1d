// With --dev, a real match of a game for two, with both seats and a watcher side by side. Each is the game's own
// page in a frame, to which dev.js gives a storage of its own.

import { postJson, sleep } from "../ui/api.js";
import { PASS_KEY } from "../ui/built-in.js";
import { openConnection } from "../ui/connection.js";
import { h, show } from "../ui/dom.js";
import { guestSigner, newGuestSeed } from "../ui/guest.js";
import { loaded } from "../ui/loaded.js";

const READY_EVERY_MS = 500;
const routes = `/api/games/${location.pathname.split("/").slice(-3, -1).join("/")}`;
const trouble = h("p", { class: "notice", role: "status" });

/** A guest with a pass, and what their browser would hold. */
async function newPlayer() {
  const seed = newGuestSeed();
  const signer = await guestSigner(seed);
  await signer.introduce();
  const { challenge, message } = await postJson("/api/challenges", { wallet: signer.address });
  const pass = await postJson("/api/passes", { challenge, signature: await signer.sign(message) });
  const values = { "guest-key": seed, account: { guest: true, id: 0 }, [PASS_KEY]: { ...pass, renewAt: Number.MAX_SAFE_INTEGER } };
  const storage = Object.fromEntries(Object.entries(values).map(([key, value]) => [key, JSON.stringify({ version: 1, value })]));
  return { key: pass.key, storage };
}

/**
 * Holds a player's socket until `on` gives something.
 * @template Answer
 * @param {string} key @param {string} route @param {string} type
 * @param {(message: any, send: (message: {type: string}) => void) => Answer | undefined} on
 * @returns {Promise<Answer>}
 */
function listen(key, route, type, on) {
  const listening = new AbortController();
  return new Promise((resolve) => {
    const send = openConnection(routes, route, {
      signal: listening.signal,
      hello: { pass_key: key },
      on: {
        down: (text) => show(trouble, text),
        refusal: ({ detail }) => show(trouble, detail),
        [type](message) {
          const answer = on(message, send);
          if (answer === undefined) return;
          listening.abort();
          resolve(answer);
        },
      },
    });
  });
}

/** Takes a seat, and answers the ready check. Gives the match's id. @param {string} key @param {string} invitation */
async function sitDown(key, invitation) {
  const id = await listen(key, `lobby/${invitation}`, "found", ({ match_id }) => match_id);
  await listen(key, `matches/${id}`, "state", ({ status }, send) => {
    if (status !== "ready_check") return status;
    sleep(READY_EVERY_MS).then(() => send({ type: "ready" }));
  });
  return id;
}

async function startMatch() {
  const players = await Promise.all([newPlayer(), newPlayer()]);
  const invitation = await postJson(`${routes}/invitations`, { pass_key: players[0].key });
  const [id] = await Promise.all(players.map(({ key }) => sitDown(key, invitation.id)));
  show(trouble);
  return { id, storages: [...players.map(({ storage }) => storage), {}] };
}

/** @param {{id: string, storages: object[]}} match */
function frames({ id, storages }) {
  const seat = (/** @type {string} */ title, /** @type {number} */ index) => {
    const frame = Object.assign(h("iframe", { title, src: `./#/match/${id}` }), { seatStorage: storages[index] });
    return h("section", null, h("h2", { class: "eyebrow" }, title), frame);
  };
  return h("div", { class: "seats" }, ["Seat 0", "Seat 1", "A watcher"].map(seat));
}

const links = [h("a", { class: "button slim", href: "./" }, "The game's page"), h("button", { class: "button slim", onclick: () => location.reload() }, "New match")];
show(
  document.querySelector("main"),
  h("header", { class: "spread wrapping" }, h("h1", null, "Both seats"), h("div", { class: "row" }, links)),
  trouble,
  loaded(startMatch, frames),
);
