// What /sdk.js exports, as index.d.ts declares it.

export { SdkError } from "./errors.js";
export { connect } from "./connect.js";
export { connectMatches } from "./live/connect.js";
