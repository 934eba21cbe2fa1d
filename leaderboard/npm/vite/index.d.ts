export interface Settings {
  /** Where players reach the leaderboard. The zip needs it. The default is `LEADERBOARD_PUBLIC_URL`. */
  site?: string;
  /** The module that exports `start`, `play` and `score`. The default is `src/rules.ts`. */
  rules?: string;
  /** More arguments for the `leaderboard serve --dev` that runs beside the dev server. */
  serve?: string[];
}

/** Builds a game's folder and a zip for a portal, from the `game.json` at the project's root. */
export default function ranked(settings?: Settings): { name: string }[];
