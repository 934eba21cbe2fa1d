import ranked from "replay-verifier-sdk/vite";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [
    ranked({
      // Where players reach your leaderboard, such as "https://scores.example". The zip for a portal needs it.
      site: "",
      // For the leaderboard that `npm run dev` starts.
      serve: ["--built-in", "none", "--no-wallets"],
    }),
  ],
});
