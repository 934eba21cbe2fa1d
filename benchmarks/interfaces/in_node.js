// Makes each line's calls through the TypeScript client, and answers with their CPU time in seconds.

import { createInterface } from "node:readline";
import { VerifierClient } from "../../clients/typescript/index.js";

/** @type {any} */
const client = new VerifierClient(process.argv[2], { token: process.argv[3] });

console.log(0);
for await (const line of createInterface({ input: process.stdin })) {
  const { method, each } = JSON.parse(line);
  const before = process.cpuUsage();
  for (const argument of each) {
    const answers = [await client[method](argument)].flat();
    if (answers.some((answer) => !answer || answer instanceof Error || answer.verdict === "reject")) {
      throw new Error(`${method} gave ${JSON.stringify(answers)}`);
    }
  }
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / 1e6);
}
