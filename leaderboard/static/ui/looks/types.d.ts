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

declare global {
  interface Window {
    /** From `/looks.js`, and so missing where that did not load. The first of each kind is the default. */
    offeredLooks?: Record<Kind, Look[]>;
  }
  interface WindowEventMap {
    lookchoice: CustomEvent<Choice>;
  }
}
