// The licences that go with a bundle.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** @param {string} folder */
function licenceOf(folder) {
  const read = (/** @type {string} */ file) => readFileSync(join(folder, file), "utf8");
  const { name, version, license } = JSON.parse(read("package.json"));
  const texts = readdirSync(folder).filter((file) => /^(licen[cs]e|notice)/i.test(file));
  return [`${name} ${version} (${license})`, ...texts.map(read)].join("\n\n");
}

/** Those of the libraries that these files belong to. @param {Iterable<string>} files */
export function licencesOf(files) {
  const folders = [...files].flatMap((file) => /.*node_modules[\\/](?:@[^\\/]+[\\/])?[^\\/]+/.exec(file) ?? []);
  return [...new Set(folders)].map(licenceOf).sort().join("\n\n");
}
