// Runs `leaderboard serve --dev` behind Vite's dev server, on rules that are built again at each edit.

import { spawn } from "node:child_process";
import { join, resolve } from "node:path";
import process from "node:process";
import { createInterface } from "node:readline";
import { gameName, writeFolder } from "./folder.js";

/** @typedef {import("./folder.js").Config} Config */
/** @typedef {{config: Config, watcher: import("node:events").EventEmitter, ws: {send(message: object): void}}} Server */

/** The leaderboard shares the page's origin, so a phone on the same network needs no setting either. */
const PATH = "/leaderboard";

/** @param {string} rules @param {string[]} serve */
export function devServer(rules, serve) {
  /** @type {Config} */
  let config;
  /** @type {import("node:child_process").ChildProcess | undefined} */
  let leaderboard;
  let target = "";
  const stop = () => void leaderboard?.kill();

  return {
    name: "ranked:dev-server",
    apply: (/** @type {unknown} */ _, /** @type {Record<string, unknown>} */ { command, mode, isPreview }) =>
      command === "serve" && mode !== "test" && !isPreview,

    async configureServer(/** @type {Server} */ server) {
      config = server.config;
      const folder = join(config.cacheDir, "ranked");
      await keepWriting(server, () => writeFolder(config, rules, folder));
      const started = spawn("leaderboard", ["serve", "--dev", "--games", folder, "--port", "0", ...serve], {
        stdio: ["ignore", "pipe", "inherit"],
      });
      leaderboard = started;
      process.once("exit", stop);
      target = await addressOf(started);
      const rewrite = (/** @type {string} */ path) => path.slice(PATH.length);
      config.server.proxy = { ...config.server.proxy, [`${PATH}/`]: { target, ws: true, rewrite } };
    },

    /** The leaderboard's own script reloads the page once it has new rules, and shows what is wrong with them. */
    async transformIndexHtml() {
      const { version } = await (await fetch(`${target}/api/dev`)).json();
      return [
        { tag: "meta", attrs: { name: "ranked-game", content: gameName(config) } },
        { tag: "meta", attrs: { name: "ranked-site", content: PATH } },
        { tag: "script", attrs: { src: `${PATH}/static/site/dev.js?version=${version}` } },
      ];
    },

    closeBundle() {
      stop();
      process.off("exit", stop);
    },
  };
}

/** Writes now, and after each edit to a source. @param {Server} server @param {() => Promise<string[]>} write */
async function keepWriting({ config, watcher, ws }, write) {
  /** Null after a failure, which any file may mend. @type {string[] | null} */
  let sources = await write();
  let writing = Promise.resolve();

  /** @param {string} file */
  async function follow(file) {
    if (sources && !sources.includes(resolve(file))) return;
    const wasBroken = !sources;
    sources = await write().catch(({ message }) => {
      config.logger.error(message);
      ws.send({ type: "error", err: { message, stack: "" } });
      return null;
    });
    if (wasBroken && sources) ws.send({ type: "full-reload" });
  }

  watcher.on("all", (_event, file) => (writing = writing.then(() => follow(file))));
}

/** @param {import("node:child_process").ChildProcessByStdio<null, import("node:stream").Readable, null>} started @returns {Promise<string>} */
const addressOf = (started) =>
  new Promise((resolve, reject) => {
    started.on("error", ({ message }) => reject(new Error(`\`leaderboard\` must be installed, and on the PATH: ${message}`)));
    started.on("exit", () => reject(new Error("The leaderboard did not start. It says why above.")));
    createInterface(started.stdout).on("line", (line) => {
      const [address] = /http:\/\/[^\s/]+/.exec(line) ?? [];
      if (address) resolve(address);
    });
  });
