const HALF_THE_MAP_TILES = 13;
const PINCER_TILES = 5;

const EARNED_BY = {
  first_flip: () => true,
  board_holder: ({ won }) => won,
  half_the_map: ({ score }) => score >= HALF_THE_MAP_TILES,
  pincer: ({ pinceredTiles }) => pinceredTiles >= PINCER_TILES,
  comeback: ({ won, behindAtHalfTime }) => won && behindAtHalfTime,
  hard_read: ({ won, level }) => won && level === "hard",
};

export const BADGES = Object.freeze(Object.keys(EARNED_BY));

export const earnedBadges = (round) => BADGES.filter((badge) => EARNED_BY[badge](round));
