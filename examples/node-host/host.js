// A whole host: it starts rounds, has them verified, and lists the scores that counted.

import { createServer } from "node:http";
import { callVerifier } from "./verifier.js";

const { PORT = 3000 } = process.env;
const MAX_BODY_BYTES = 256 * 1024;

// By ticket id, so that a round that is reported twice counts once. A real host keeps this in its database.
const scores = new Map();

const routes = {
  "POST /start": ({ wallet, level }) => callVerifier("/v1/tickets", { game: "noku/1", wallet, level }),

  "POST /finish": async ({ ticket, moves, score, signature }) => {
    const answer = await callVerifier("/v1/verify", { ticket, moves, score, signature });
    // `ticket_used` brings the first accept along, in case that one never reached us.
    const accept = answer.body.verdict === "accept" ? answer.body : answer.body.accepted;
    // All that is credited comes from the verdict, and nothing from the player's request.
    if (accept) scores.set(accept.ticket_id, { wallet: accept.wallet, level: accept.level, score: accept.score });
    return answer;
  },

  "GET /scores": () => ({ status: 200, body: [...scores.values()].sort((a, b) => b.score - a.score) }),
};

const refusal = (status, detail) => ({ status, body: { detail } });

async function readJson(request) {
  const chunks = [];
  let size = 0;
  for await (const chunk of request) {
    size += chunk.length;
    if (size > MAX_BODY_BYTES) throw new Error(`It is over ${MAX_BODY_BYTES} bytes.`);
    chunks.push(chunk);
  }
  return JSON.parse(new TextDecoder().decode(Buffer.concat(chunks)) || "{}") ?? {};
}

async function answer(request) {
  const route = routes[`${request.method} ${request.url}`];
  if (!route) return refusal(404, `The routes are ${Object.keys(routes).join(", ")}.`);
  try {
    return await route(await readJson(request));
  } catch (error) {
    return refusal(400, `The body cannot be used. ${error.message}`);
  }
}

const server = createServer(async (request, response) => {
  const { status, body } = await answer(request);
  response.writeHead(status, { "Content-Type": "application/json" }).end(`${JSON.stringify(body)}\n`);
});
server.listen(PORT, "127.0.0.1", () => console.log(`The host is at http://127.0.0.1:${server.address().port}`));
