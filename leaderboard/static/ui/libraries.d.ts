// The libraries of scripts/bundle/package.json, which are installed only where a build runs.

declare module "@noble/*";
declare module "@solana-mobile/*";
