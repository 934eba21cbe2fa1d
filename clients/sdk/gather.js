// Builds the SDK into dist/, with its styles and its types, for `npm pack`.

import { execFileSync, execSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

const ROOT = fileURLToPath(new URL("../../", import.meta.url));
const DIST = fileURLToPath(new URL("dist/", import.meta.url));
const TYPES = { static: "leaderboard/static", rules: "rules/js" };

rmSync(DIST, { recursive: true, force: true });
if (!process.argv.includes("--clean")) {
  const work = mkdtempSync(join(tmpdir(), "sdk-"));
  cpSync(join(ROOT, "scripts/bundle"), work, { recursive: true });
  execSync("npm ci", { cwd: work });
  execFileSync(process.execPath, ["build.js", ROOT, "built"], { cwd: work });

  const sdk = readFileSync(join(work, "built/sdk.js"), "utf8");
  const named = readdirSync(join(work, "built/static/bundled")).filter((name) => sdk.includes(name));
  for (const file of ["sdk.js", ...[...named, "licences.txt"].map((name) => `static/bundled/${name}`)])
    cpSync(join(work, "built", file), join(DIST, file));
  rmSync(work, { recursive: true });

  const filter = (/** @type {string} */ path) => path.endsWith(".d.ts") || statSync(path).isDirectory();
  for (const [to, from] of Object.entries(TYPES)) cpSync(join(ROOT, from), join(DIST, to), { recursive: true, filter });
  writeFileSync(join(DIST, "static/sdk/index.js"), 'export * from "../../sdk.js";\n');
}
