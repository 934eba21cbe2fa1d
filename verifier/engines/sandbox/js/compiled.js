// Compiles a WebAssembly game, and refuses one that breaks the contract.

import { BadRules } from "../../../../rules/js/runner/session.js";
import { ask } from "./channel.js";

const IMPORTS = ["env.random", "env.abort"];
const OWN_RANDOM =
  "AssemblyScript's Math.random() needs env.seed, which is not there. Call random() instead, after " +
  '`@external("env", "random") declare function random(): f64;`';
const SIMD_PREFIX = 0xfd;
const RELAXED_SIMD = { first: 0x80, last: 0x93, high: 0x02 };

/** @returns {WebAssembly.Module} */
export function compileRules() {
  const bytes = /** @type {any} */ (Uint8Array).fromBase64(ask({ type: "Import", importer: "", specifier: "" }).text);
  const module = new WebAssembly.Module(bytes);
  for (const wanted of WebAssembly.Module.imports(module)) {
    const name = `${wanted.module}.${wanted.name}`;
    if (name === "env.seed") throw new BadRules(OWN_RANDOM);
    if (!IMPORTS.includes(name)) throw new BadRules(`It imports ${name}, and may import only ${IMPORTS.join(" and ")}`);
  }
  if (!WebAssembly.Module.exports(module).some(({ name, kind }) => name === "memory" && kind === "memory")) {
    throw new BadRules("It must export its memory as `memory`");
  }
  if (hasRelaxedSimd(bytes)) {
    throw new BadRules("It uses relaxed SIMD, whose results depend on the processor. Build it without");
  }
  return module;
}

/**
 * V8 cannot turn these instructions off. So whatever looks like one is changed to an instruction that does not
 * exist, and V8 says whether any of those bytes was an instruction.
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
function hasRelaxedSimd(bytes) {
  const { first, last, high } = RELAXED_SIMD;
  const changed = bytes.slice();
  for (let at = bytes.indexOf(SIMD_PREFIX); at >= 0; at = bytes.indexOf(SIMD_PREFIX, at + 1)) {
    if (bytes[at + 1] >= first && bytes[at + 1] <= last && bytes[at + 2] === high) changed[at + 1] = 0xff;
  }
  try {
    new WebAssembly.Module(changed);
    return false;
  } catch (error) {
    return /invalid simd opcode/i.test(String(error));
  }
}
