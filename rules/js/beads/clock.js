// The one clock that both sides share, and the price of thinking.

export const CLOCK_MS = 600_000;
export const FREE_THINKING_MS = 60_000;
export const FORFEIT_MS = 180_000;

export function slowPlayPoints(thinkingMs) {
  if (thinkingMs > 2 * FREE_THINKING_MS) return 2;
  return thinkingMs > FREE_THINKING_MS ? 1 : 0;
}
