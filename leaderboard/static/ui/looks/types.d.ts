export type Kind = "arena" | "skin";

export interface Look {
  id: string;
  name: string;
  badge: string | null;
  /** CSS properties and their values. */
  style: Record<string, string>;
}

/** The ids that a player chose. A kind that is left out follows the device. */
export type Choice = Partial<Record<Kind, string>>;

/** What the operator has set. */
export interface Site {
  title: string | null;
  /** From the site's root. */
  logo: string | null;
  wallets: boolean;
  /** Whether it has a game for two. */
  tournaments?: boolean;
  /** Where the built-in games that it offers are played. */
  pages: string[];
  /** The first of each kind is the default. */
  looks?: Record<Kind, Look[]>;
}

declare global {
  interface Window {
    leaderboardSite?: Site;
    /** From `/looks.js`, and so missing where that did not load. The first of each kind is the default. */
    offeredLooks?: Record<Kind, Look[]>;
  }
  interface WindowEventMap {
    lookchoice: CustomEvent<Choice>;
  }
}
