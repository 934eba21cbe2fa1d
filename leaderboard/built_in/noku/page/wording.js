// The game's names for things.

import { Stored } from "../../../static/ui/storage.js";

export const LEVEL_NAMES = { easy: "Easy", normal: "Normal", hard: "Hard" };

export const BADGES = {
  first_flip: { name: "First flip", how: "Finish a round", icon: "flag" },
  board_holder: { name: "Board holder", how: "Win a round", icon: "trophy" },
  half_the_map: { name: "Half the map", how: "End with 13 tiles or more", icon: "map" },
  pincer: { name: "Pincer", how: "Take 5 tiles by pincer in a round", icon: "pincer" },
  comeback: { name: "Comeback", how: "Win after trailing at half time", icon: "rise" },
  hard_read: { name: "Hard read", how: "Win at level Hard", icon: "bolt" },
};

export const REFUSALS = {
  cooldown: "Wait for the ring to fill",
  own_tile: "That one is yours already",
  guarded: "Guarded for now",
  not_adjacent: "Flip next to one of your tiles",
};

/** The codes of the rooms whose titles a moderator has hidden, as far as this browser has heard. */
export const hiddenTitles = new Stored("noku-hidden-titles", 1, []);

export const roomName = (room) => (!hiddenTitles.get().includes(room.code) && room.title) || "Untitled room";
