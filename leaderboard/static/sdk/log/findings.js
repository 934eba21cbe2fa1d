// How a step of a check ends. A step that could not be made has not failed.

/** @typedef {import("./types.js").Finding} Finding */

/** The site's answer is false. */
export class Failed extends Error {}

/** Nothing is known, as when the site cannot be reached. */
export class Unchecked extends Error {}

/** @param {unknown} condition @param {string} otherwise @returns {asserts condition} */
export function expect(condition, otherwise) {
  if (!condition) throw new Failed(otherwise);
}

/**
 * @param {string} title
 * @param {() => Promise<string | Omit<Finding, "title">>} step Gives what it has shown.
 * @returns {Promise<Finding>}
 */
export async function finding(title, step) {
  try {
    const shown = await step();
    return typeof shown === "string" ? { title, state: "passed", text: shown } : { title, ...shown };
  } catch (error) {
    if (error instanceof Failed) return { title, state: "failed", text: error.message };
    const text = error instanceof Unchecked ? error.message : "This page cannot read what the site sent.";
    return { title, state: "unchecked", text };
  }
}
