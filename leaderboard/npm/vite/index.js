// The Vite plugin. A build writes the game's folder and a zip for a portal. The dev server runs a leaderboard.

import { readFileSync, readdirSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, relative, resolve, sep } from "node:path";
import process from "node:process";
// @ts-ignore: it is installed with the package.
import { zipSync } from "fflate";
import { devServer } from "./dev-server.js";
import { gameName, writeFolder } from "./folder.js";

/** @typedef {import("./folder.js").Config} Config */

/** @type {typeof import("./index.d.ts").default} */
export default function ranked({ site, rules = "src/rules.ts", serve = [] } = {}) {
  return [build(site || process.env.LEADERBOARD_PUBLIC_URL || "", rules), devServer(rules, serve)];
}

/** @param {string} site @param {string} rules */
function build(site, rules) {
  /** @type {Config} */
  let config;
  return {
    name: "ranked:build",
    apply: "build",
    config: (/** @type {{build?: {outDir?: string, target?: unknown}}} */ { build }) => ({
      // Neither a leaderboard nor a portal has the page at its root.
      base: "./",
      build: { outDir: join(build?.outDir ?? "dist", "page"), target: build?.target ?? "es2022" },
    }),
    configResolved(/** @type {Config} */ resolved) {
      config = resolved;
      if (site && !/^https?:\/\/[^\s"<>&?#]+$/.test(site.trim()))
        throw new Error(`The site must be an address like https://scores.example, and is ${site}.`);
    },
    transformIndexHtml(/** @type {string} */ html) {
      const logo = { property: "og:image", content: site.trim().replace(/\/*$/, "/logo") };
      const metas = [{ name: "ranked-game", content: gameName(config) }, ...(site && !html.includes("og:image") ? [logo] : [])];
      return metas.map((attrs) => ({ tag: "meta", attrs }));
    },
    writeBundle: {
      order: "post",
      sequential: true,
      async handler() {
        const page = resolve(config.root, config.build.outDir);
        const [folder, [slug]] = [dirname(page), gameName(config).split("/")];
        await writeFolder(config, rules, folder);
        const zip = join(folder, `${slug}.zip`);
        writeFileSync(zip, zipSync(portalFiles(page, site.trim())));
        config.logger.info(`\nThe game's folder: ${relative(".", folder)}\nThe zip for a portal: ${relative(".", zip)}`);
        if (!site) config.logger.warn("The zip will not play until you give the plugin a `site`: the leaderboard's address.");
      },
    },
  };
}

/** The page's files, with the leaderboard's address in each HTML file. @param {string} page @param {string} site */
function portalFiles(page, site) {
  const names = readdirSync(page, { recursive: true }).map((name) => String(name).replaceAll(sep, "/"));
  const served = names.filter((name) => !/(^|\/)\./.test(name) && statSync(join(page, name)).isFile());
  const addSite = (/** @type {string} */ tag) => `<meta name="ranked-site" content="${site}">${tag}`;
  const content = (/** @type {string} */ file) =>
    file.endsWith(".html")
      ? new TextEncoder().encode(readFileSync(file, "utf8").replace('<meta name="ranked-game"', addSite))
      : readFileSync(file);
  return Object.fromEntries(served.map((name) => [name, content(join(page, name))]));
}
