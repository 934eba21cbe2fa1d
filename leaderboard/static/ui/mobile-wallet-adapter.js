// A bundle of its own, since only Android loads it.

export { startScenario } from "@solana-mobile/mobile-wallet-adapter-protocol";
