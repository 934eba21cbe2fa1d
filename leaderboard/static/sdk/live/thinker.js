// Asks a worker for the computer's moves, so that its search never holds up the page.

/**
 * @param {URL} script A module that answers each message with `{numbers}` or `{error}`.
 * @param {object} more What goes with each question.
 * @param {AbortSignal} signal
 * @returns {import("./types.js").Thinker}
 */
export function thinker(script, more, signal) {
  /** @type {Worker | null} */
  let worker = null;

  function stop() {
    worker?.terminate();
    worker = null;
  }

  signal.addEventListener("abort", stop);
  return (question) =>
    new Promise((resolve, reject) => {
      /** A worker remembers a failed import, so the next question gets a new one. @param {string} why */
      function fail(why) {
        stop();
        reject(new Error(why));
      }
      worker ??= startWorker(script);
      worker.onmessage = ({ data }) => (data.error ? fail(data.error) : resolve(data.numbers));
      worker.onerror = ({ message }) => fail(message || `${script} could not be loaded.`);
      worker.postMessage({ ...question, ...more });
    });
}

/** A worker's own script must come from the page's origin, but it may import another's. @param {URL} script */
function startWorker(script) {
  if (script.origin === self.origin) return new Worker(script, { type: "module" });
  return new Worker(URL.createObjectURL(new Blob([`import ${JSON.stringify(script.href)};`], { type: "text/javascript" })), { type: "module" });
}

/** The worker's side. @param {(question: any) => Promise<number[]>} choose */
export function answerQuestions(choose) {
  addEventListener("message", ({ data }) =>
    choose(data).then(
      (numbers) => postMessage({ numbers }),
      (error) => postMessage({ error: String(error?.stack ?? error) }),
    ),
  );
}
