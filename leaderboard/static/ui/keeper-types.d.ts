export type KeeperSheet = "save" | "bring" | "erase" | "card" | "name";

/** What a page on a portal may ask of the keeper. */
export type KeeperRequest =
  | { type: "carry over"; seed: string }
  | { type: "guest" }
  | { type: "introduce"; wallet: string }
  | { type: "sign"; wallet: string; text: string }
  | { type: "sign in"; wallet: string; answer?: object }
  | { type: "sign out" }
  | { type: "post"; path: string; fields: object; timeoutMs?: number }
  | { type: "socket"; path: string }
  | { type: "show"; sheet: KeeperSheet };
