// The mean and the population's standard deviation of some durations: rounded down, and 0 where there are none.

const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

export const mean = (durations) => Math.floor(sum(durations) / durations.length) || 0;

export function deviation(durations) {
  // Exact: within a game's clock this stays below 2 ** 52, where a double's square root rounds down correctly.
  const scaled = durations.length * sum(durations.map((duration) => duration ** 2)) - sum(durations) ** 2;
  return Math.floor(Math.floor(Math.sqrt(scaled)) / durations.length) || 0;
}
