// Builds the leaderboard's pages and its SDK, in Deno or Node: build.js PROJECT OUTPUT
// docs/architecture.md says what it makes, and how a page names its files.

import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { dirname, join, parse, relative, resolve, sep } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
// @ts-ignore: it is installed only where a build runs.
import * as esbuild from "esbuild";
import { licencesOf } from "./licences.js";

const [PROJECT, OUTPUT] = process.argv.slice(2).map((path) => resolve(path));
const SITE = join(PROJECT, "leaderboard");
const RULES = join(PROJECT, "rules/js");
const SDK = join(SITE, "static/sdk/index.js");
/** Modules that do nothing when imported, so that a bundle may leave out those that it does not use. */
const PURE = [RULES, join(SITE, "static/sdk/live/")];
const BUNDLED = "static/bundled";
const OPTIONS = {
  absWorkingDir: PROJECT,
  nodePaths: [fileURLToPath(new URL("node_modules", import.meta.url))],
  bundle: true,
  format: "esm",
  target: ["es2022", "chrome111", "firefox121", "safari16.2"],
  loader: { ".svg": "dataurl" },
  minify: true,
  metafile: true,
  write: false,
  logLevel: "error",
};

/** The files that were bundled. @type {Set<string>} */
const bundled = new Set();
/** @type {Map<string, Promise<string>>} */
const addresses = new Map();

const read = (/** @type {string} */ file) => readFileSync(file, "utf8");

/** @param {string} path @param {string | Uint8Array} content */
function write(path, content) {
  const file = join(OUTPUT, path);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
  if (/\.(js|css)$/.test(path)) writeFileSync(`${file}.gz`, gzipSync(content));
}

/** Writes a file under a name that changes with its content, and gives its address from the site's root.
 * @param {string} source @param {string | Uint8Array} content */
function writeHashed(source, content) {
  const { name, ext } = parse(source);
  const address = `${BUNDLED}/${name}-${createHash("sha256").update(content).digest("hex").slice(0, 16)}${ext}`;
  write(address, content);
  return address;
}

/** Builds a script or a style sheet, or copies a picture, once. @param {string} file */
function addressOf(file) {
  const build = async () =>
    writeHashed(file, /\.(js|css)$/.test(file) ? await bundle({ entryPoints: [file] }) : readFileSync(file));
  const address = addresses.get(file) ?? build();
  addresses.set(file, address);
  return address;
}

/** @param {object} entry @param {string} root The way from the bundle's address to the site's root. */
async function bundle(entry, root = "../../") {
  /** @type {{outputFiles: {text: string}[], metafile: {outputs: Record<string, {inputs: Record<string, {bytesInOutput: number}>}>}}} */
  const { outputFiles, metafile } = await esbuild.build({ ...OPTIONS, ...entry, plugins: [ourModules(root)] });
  for (const [file, { bytesInOutput }] of Object.entries(Object.values(metafile.outputs)[0].inputs)) {
    if (bytesInOutput) bundled.add(resolve(PROJECT, file));
  }
  return outputFiles[0].text;
}

/** The site serves rules/js at /rules/, and its modules name it so. @param {string} path */
const onDisk = (path) => path.replace(join(SITE, "rules/"), () => join(RULES, "/"));

/** @param {string} root */
const ourModules = (root) => ({
  name: "our-modules",
  setup(/** @type {any} */ build) {
    /** @param {RegExp} filter @param {(path: string) => object | null} answer */
    const on = (filter, answer) =>
      build.onResolve({ filter }, (/** @type {{resolveDir: string, path: string}} */ { resolveDir, path }) =>
        resolveDir.includes("node_modules") ? null : answer(onDisk(resolve(resolveDir, path))),
      );
    on(/^\/sdk\.js$/, () => ({ path: SDK }));
    // rules/js has no dependencies, so that a clone can serve it as it is. Pages take the library's SHA-256.
    on(/\/sha256\.js$/, () => ({ path: join(SITE, "static/ui/sha256.js") }));
    on(/^\.\/node\.js$/, () => ({ external: true }));
    on(/^\..*\.js$/, (path) => (PURE.some((folder) => path.startsWith(folder)) ? { path, sideEffects: false } : null));
    build.onLoad({ filter: /\.js$/ }, async (/** @type {{path: string}} */ { path }) =>
      path.includes("node_modules", PROJECT.length) ? null : { contents: await withAddresses(path, root) },
    );
  },
});

/** A module's text, with the built address of each file that it names. @param {string} file @param {string} root */
async function withAddresses(file, root) {
  const text = await replace(read(file), /new URL\("([^"]+)", import\.meta\.url\)/g, async (path) => {
    const named = onDisk(resolve(dirname(file), path));
    return `new URL("${root}${named === SITE ? "" : await addressOf(named)}", import.meta.url)`;
  });
  const ofSite = async (/** @type {string} */ path) => `"/${await addressOf(join(SITE, path))}"`;
  return replace(text, /"\/((?:static|built_in)\/[^"]+\.(?:svg|png|css))"/g, ofSite);
}

/** @param {string} text @param {RegExp} pattern @param {(group: string) => Promise<string>} replacement */
async function replace(text, pattern, replacement) {
  const results = await Promise.all([...text.matchAll(pattern)].map(([, group]) => replacement(group)));
  return text.replace(pattern, () => results.shift() ?? "");
}

/** @param {string} file */
async function inlineScript(file) {
  const { code } = await esbuild.transform(read(file), { minify: true });
  return `<script>${code.trim()}</script>`;
}

/** The page's script and styles go last, so that its loading screen need not wait for them. @param {string} page */
async function buildPage(page) {
  /** @param {string} address From the page's folder, or from the site's root. */
  const find = (address) =>
    [resolve(dirname(page), address)].find(existsSync) ?? join(SITE, address.replace(/^(\.\.\/)+/, ""));
  const [STYLE, MODULE] = [/\s*<link rel="stylesheet" href="(.+?)".*?>/g, /\s*<script type="module" src="(.+?)"><\/script>/g];
  let html = read(page);
  const named = (/** @type {RegExp} */ tag) => [...html.matchAll(tag)].map(([, address]) => find(address));
  const contents = named(STYLE).map((file) => `@import ${JSON.stringify(file)};`).join("");
  const styles = writeHashed("page.css", await bundle({ stdin: { contents, loader: "css", resolveDir: SITE } }));
  const scripts = await Promise.all(named(MODULE).map(addressOf));
  const last = [
    scripts.length ? await inlineScript(join(SITE, "static/ui/loading.js")) : "",
    `<link rel="stylesheet" href="{root}${styles}" data-needed>`,
    ...scripts.map((script) => `<script type="module" src="{root}${script}" data-needed></script>`),
  ];
  html = html.replace(STYLE, "").replace(MODULE, "");
  html = await replace(html, /(?<=<link rel="icon" href=")(.+?)(?=")/g, async (icon) => `{root}${await addressOf(find(icon))}`);
  html = await replace(html, /<script src="(.+?)"><\/script>/g, async (script) =>
    /(^|\/)looks\.js$/.test(script) ? "<script>{looks}</script>" : inlineScript(find(script)),
  );
  write(relative(SITE, page), html.replace("</body>", () => `${last.join("\n")}\n</body>`));
}

const sources = ["static", "built_in"].flatMap((folder) =>
  readdirSync(join(SITE, folder), { recursive: true }).map((file) => join(SITE, folder, String(file))),
);
await Promise.all(sources.filter((file) => file.endsWith(".html")).map(buildPage));
write("sdk.js", await bundle({ entryPoints: [SDK] }, "./"));

/** Addresses that never change, each with the bundle to which the site redirects. @type {Record<string, string>} */
const redirects = {
  [`${BUNDLED}/mobile-wallet-adapter.js`]: await addressOf(join(SITE, "static/ui/mobile-wallet-adapter.js")),
};
for (const file of sources) {
  const address = relative(SITE, file).replaceAll(sep, "/");
  if (/^built_in\/\w+\/page\/game\.(js|css)$/.test(address)) redirects[address] = await addressOf(file);
}
write("redirects.json", JSON.stringify(redirects));

const licences = licencesOf(bundled);
for (const name of ["licences", "mobile-wallet-adapter"]) write(`${BUNDLED}/${name}.txt`, licences);
await esbuild.stop();
