// The players whom this browser follows. The site is told of them only as a board is asked for.

import { currentSigner } from "./account.js";
import { playerName } from "./player.js";
import { Stored } from "./storage.js";

/** @typedef {{wallet: string, name: string}} Friend The name is the one that they had when they were followed. */

const MAX_FRIENDS = 100;
/** A comma would split a host's own ID in a board's query. */
const PLAYER = /^([1-9A-HJ-NP-Za-km-z]{32,44}|user:[^,]+)$/;

const stored = new Stored("friends", 1, { players: [], only: false });
const changes = new EventTarget();
const announce = () => changes.dispatchEvent(new Event("change"));
stored.onChange(announce);

/** @param {unknown} wallet */
export const canFollow = (wallet) => typeof wallet === "string" && PLAYER.test(wallet) && wallet !== currentSigner()?.address;

/** On a portal, another game may have written anything under this key. @returns {Friend[]} */
export function friends() {
  const players = stored.get()?.players;
  const isFriend = (/** @type {any} */ each) => canFollow(each?.wallet) && typeof each.name === "string";
  return Array.isArray(players) ? players.filter(isFriend).slice(0, MAX_FRIENDS) : [];
}

/** @param {string} wallet */
export const isFollowed = (wallet) => friends().some((friend) => friend.wallet === wallet);

export const showsFriendsOnly = () => Boolean(stored.get()?.only) && friends().length > 0;

/** @param {Friend[]} players @param {boolean} only */
function keep(players, only) {
  stored.set({ players, only: only && players.length > 0 });
  announce();
}

/** @param {boolean} only */
export const showFriendsOnly = (only) => keep(friends(), only);

/** Throws an error that is fit to show. @param {import("./ranking.js").Player} player */
export function follow(player) {
  const { wallet } = player;
  if (!canFollow(wallet)) throw new Error(wallet === currentSigner()?.address ? "That is you." : "This player cannot be followed.");
  const others = friends().filter((friend) => friend.wallet !== wallet);
  if (others.length >= MAX_FRIENDS) throw new Error(`You follow ${MAX_FRIENDS} players, which is the most. Unfollow one first.`);
  keep([...others, { wallet, name: playerName(player) }], showsFriendsOnly());
}

/** @param {string} wallet */
export const unfollow = (wallet) =>
  keep(
    friends().filter((friend) => friend.wallet !== wallet),
    showsFriendsOnly(),
  );

/** A board's `players`: the friends and the player, or "" while boards show everybody. */
export function playersShown() {
  const wallets = showsFriendsOnly() ? [...friends().map(({ wallet }) => wallet), currentSigner()?.address] : [];
  return wallets.filter(Boolean).join(",");
}

/** Calls back for a change in this tab or another. @param {() => void} listener @param {AbortSignal} [signal] */
export const onFriendsChange = (listener, signal) => changes.addEventListener("change", listener, { signal });
