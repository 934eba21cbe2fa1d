// Reads the routes under /log/.

import { siteUrl } from "../../ui/api.js";
import { Failed, Unchecked } from "./findings.js";

const TIMEOUT_MS = 20_000;

/** Never from a cache, since a log that began anew has other tiles. @param {string} path @param {string} [ifMissing] */
export async function readBytes(path, ifMissing) {
  let response, body;
  try {
    response = await fetch(siteUrl(`/log/${path}`), { cache: "no-store", signal: AbortSignal.timeout(TIMEOUT_MS) });
    body = new Uint8Array(await response.arrayBuffer());
  } catch {
    throw new Unchecked("The site cannot be reached: either it or your connection is down.");
  }
  if (response.status === 404 && ifMissing) throw new Failed(ifMissing);
  if (!response.ok) throw new Unchecked("The site cannot give its log just now.");
  return body;
}

/** @param {string} path @param {string} [ifMissing] */
export const readText = async (path, ifMissing) => new TextDecoder().decode(await readBytes(path, ifMissing));
