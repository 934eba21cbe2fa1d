// Lines of JSON to and from the worker, as messages.py defines them. Both calls block.

const { stdin, stdout } = /** @type {any} */ (globalThis).Deno;
const encoder = new TextEncoder();
const decoder = new TextDecoder();
const chunk = new Uint8Array(1 << 16);
const NEWLINE = 10;

/** The worker sends one message at a time. Gives null once it has hung up. @returns {any} */
export function receive() {
  for (let line = ""; ; ) {
    const length = stdin.readSync(chunk);
    if (!length) return null;
    const last = chunk[length - 1] === NEWLINE;
    line += decoder.decode(chunk.subarray(0, length), { stream: !last });
    if (last) return JSON.parse(line);
  }
}

/** @param {object} message */
export function send(message) {
  const bytes = encoder.encode(`${JSON.stringify(message)}\n`);
  for (let sent = 0; sent < bytes.length; ) sent += stdout.writeSync(bytes.subarray(sent));
}

/** @param {object} question */
export function ask(question) {
  send(question);
  return receive();
}
