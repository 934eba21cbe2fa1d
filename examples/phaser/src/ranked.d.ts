interface Window {
  /** There only where a leaderboard runs the game. */
  ranked?: { score(points: number): void; end(): void };
}
