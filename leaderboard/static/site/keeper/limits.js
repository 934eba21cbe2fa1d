// What the keeper does without asking the player. Another game of the same portal may ask for just the same, so this
// is no more than playing needs. All else takes a sheet in the keeper's own frame.

const ROUND = /^Post score -?\d+ in [\w-]+\/\d+ to (\S+)\. No transaction, no fee\. Round: [0-9a-f]{64}$/;
const POSTS = /^\/api\/(reports|games\/[\w-]+\/\d+\/(tickets|invitations(\/[\w-]+\/withdrawal)?))$/;
const SOCKETS = /^\/api\/games\/[\w-]+\/\d+\/(lobby|matches)(\/[\w-]+)*$/;

/** The name of the site that a round's message is for, or null for any other text. @param {string} text */
export const audienceOfRound = (text) => ROUND.exec(text)?.[1] ?? null;

/** @param {string} path */
export const mayPost = (path) => POSTS.test(path);

/** @param {string} path */
export const mayOpen = (path) => SOCKETS.test(path);
