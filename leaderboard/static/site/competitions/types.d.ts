/** It names the routes (`/api/events`) and the screens (`#/events`, `#/event/ID`, `#/new-event`, `#/edit-event/ID`). */
export type Kind = "event" | "tournament";

export type ListName = "open" | "past" | "mine";

/** What the router gives a screen. */
export interface Asked {
  argument: string;
  signal: AbortSignal;
}
