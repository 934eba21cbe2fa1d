import crypto from "node:crypto";

/** Node 20.12 hashes in one call, which is faster. */
export const hash = crypto.hash ?? ((name, data, as = "hex") => crypto.createHash(name).update(data).digest(as));
