// Builds each version of the recorder, for a browser and for the sandbox: recorder.js PROJECT OUTPUT

import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { fileURLToPath } from "node:url";
// @ts-ignore: it is installed only where a build runs.
import * as esbuild from "esbuild";
import { licencesOf } from "./licences.js";

const [PROJECT, OUTPUT] = process.argv.slice(2).map((path) => resolve(path));
const RECORDER = join(PROJECT, "verifier/recorder");
/** A game may take any of these names for something of its own, so the recorder keeps what they first meant. */
const LANGUAGE = `Object Function Array String Number Boolean Symbol BigInt Math Date RegExp JSON Promise Proxy Reflect Map Set WeakMap WeakSet
  WeakRef FinalizationRegistry Error TypeError RangeError ArrayBuffer DataView Uint8Array Uint32Array Float32Array Float64Array
  parseInt parseFloat isNaN isFinite`;
/** What jsdom imports and the sandbox has no use for, or has in another way. */
const STOOD_IN_FOR = /^(node:.*|undici|tough-cookie|tr46|@exodus\/bytes\/encoding\.js)$/;

/** @param {string} standIns */
const forTheSandbox = (standIns) => ({
  inject: [standIns],
  define: { "require.resolve": "String" },
  external: ["@napi-rs/canvas"],
  plugins: [{ name: "stand-ins", setup: (/** @type {any} */ build) => build.onResolve({ filter: STOOD_IN_FOR }, () => ({ path: standIns })) }],
});

/** Gives the files that went into the bundle. @param {string} version @param {string} side */
async function bundle(version, side) {
  const { metafile } = await esbuild.build({
    absWorkingDir: PROJECT,
    nodePaths: [fileURLToPath(new URL("node_modules", import.meta.url))],
    entryPoints: [join(RECORDER, version, side, "main.js")],
    outfile: join(OUTPUT, version, `${side}.js`),
    banner: { js: `{const {${LANGUAGE.split(/\s+/)}} = globalThis;` },
    footer: { js: "}" },
    bundle: true,
    minifyWhitespace: true,
    minifySyntax: true,
    minifyIdentifiers: side === "browser",
    metafile: true,
    logLevel: "error",
    ...(side === "browser" ? { target: ["es2022", "chrome111", "firefox121", "safari16.2"] } : forTheSandbox(join(RECORDER, version, "sandbox/node.js"))),
  });
  return Object.keys(metafile.inputs).map((file) => resolve(PROJECT, file));
}

for (const version of readdirSync(RECORDER).filter((name) => /^v\d+$/.test(name))) {
  mkdirSync(join(OUTPUT, version), { recursive: true });
  const files = [...new Set([...(await bundle(version, "browser")), ...(await bundle(version, "sandbox"))])];
  const digests = files.map((file) => createHash("sha256").update(readFileSync(file, "utf8").replaceAll("\r\n", "\n")).digest("hex"));
  writeFileSync(join(OUTPUT, version, "sources.sha256"), createHash("sha256").update(digests.sort().join()).digest("hex"));
  writeFileSync(join(OUTPUT, version, "licences.txt"), licencesOf(files));
}
await esbuild.stop();
