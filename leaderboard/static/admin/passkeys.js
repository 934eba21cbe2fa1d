// A moderator's passkey: making it, and opening a session with it. Both give the session.

import { postJson } from "../ui/api.js";

/** @param {string} key */
export const askToEnrol = (key) => postJson("/api/admin/enrolments/challenges", { key });

/** @param {string} key */
export async function enrol(key) {
  const { challenge, options } = await askToEnrol(key);
  const credential = await fromDevice(() => navigator.credentials.create({ publicKey: PublicKeyCredential.parseCreationOptionsFromJSON(options) }));
  return (await postJson("/api/admin/enrolments", { key, challenge, credential })).session;
}

export async function passkeySession() {
  const { challenge, options } = await postJson("/api/admin/passkeys/challenges", {});
  const credential = await fromDevice(() => navigator.credentials.get({ publicKey: PublicKeyCredential.parseRequestOptionsFromJSON(options) }));
  return (await postJson("/api/admin/passkeys/sessions", { challenge, credential })).session;
}

/** @param {() => Promise<Credential | null>} ask */
async function fromDevice(ask) {
  if (!window.PublicKeyCredential?.parseRequestOptionsFromJSON) throw new Error("This browser is too old for the desk's passkeys. Update it, or use another.");
  try {
    return await ask();
  } catch (cause) {
    throw new Error("The device gave no passkey. It may have been cancelled, or have none for this desk.", { cause });
  }
}
