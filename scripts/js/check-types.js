// Strict tsc over the JSDoc of all source. It goes through the compiler's API because the `tsc` command also
// reports on every file that a checked one imports, and some of those are exempt.

import { fileURLToPath } from "node:url";
import ts from "typescript";
import { BROWSER, EXEMPT, NOT_OURS, PORTABLE } from "./files.js";

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
/** Its types come with its own packages, so its test checks it. */
const APART = "examples/phaser";
const UNCHECKED = [...NOT_OURS.map((folder) => `${folder}/*`), ...EXEMPT, "tests", "benchmarks", "**/assembly", APART];
const STRICT = {
  allowJs: true,
  checkJs: true,
  strict: true,
  noEmit: true,
  maxNodeModuleJsDepth: 0,
  target: "es2023",
  module: "esnext",
  moduleResolution: "bundler",
  typeRoots: ["scripts/js/node_modules/@types"],
  // A page imports the rules by a relative address, which holds under any sub-path.
  rootDirs: ["./leaderboard/rules", "./rules/js"],
  paths: {
    "/sdk.js": ["./leaderboard/static/sdk/index.d.ts"],
    "/rules/*": ["./rules/js/*"],
    "/static/*": ["./leaderboard/static/*"],
  },
};
const PROJECTS = [
  {
    include: [...BROWSER, ...PORTABLE],
    exclude: UNCHECKED,
    compilerOptions: { ...STRICT, lib: ["es2023", "dom", "dom.iterable"], types: [] },
  },
  {
    include: ["**/*"],
    exclude: [...UNCHECKED, ...BROWSER, ...PORTABLE],
    compilerOptions: { ...STRICT, lib: ["es2023", "webworker"], types: ["node"] },
  },
];

/** @param {object} project */
function errorsIn(project) {
  const { fileNames, options } = ts.parseJsonConfigFileContent(project, ts.sys, ROOT);
  const program = ts.createProgram(fileNames, options);
  const files = fileNames.map((name) => program.getSourceFile(name));
  return [
    ...program.getOptionsDiagnostics(),
    ...files.flatMap((file) => [...program.getSyntacticDiagnostics(file), ...program.getSemanticDiagnostics(file)]),
  ];
}

const errors = PROJECTS.flatMap(errorsIn);
const host = { getCanonicalFileName: String, getCurrentDirectory: () => ROOT, getNewLine: () => "\n" };
process.stdout.write(ts.formatDiagnostics(errors, host));
process.exitCode = errors.length ? 1 : 0;
