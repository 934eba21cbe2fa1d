// The sheets on which a guest saves the key, and brings a saved one into this browser.

import { useGuestKey } from "./account.js";
import { h, show } from "./dom.js";
import { MAX_BACKUP_BYTES, mergeProfiles, readBackup, writeBackup } from "./guest-backup.js";
import { guestAddress, guestSeed } from "./guest.js";
import { icon } from "./icons.js";
import { isOnPortal, showInKeeper } from "./keeper.js";
import { shortAddress } from "./player.js";
import { openSheet } from "./sheet.js";
import { site } from "./site.js";

/** @typedef {import("./guest-backup.js").Backup} Backup */

export async function saveGuestKey() {
  if (isOnPortal()) return void (await showInKeeper("save"));
  const seed = guestSeed();
  const [code, address] = [writeBackup(seed), await guestAddress(seed)];
  const text = [
    `The guest key ${address}, with its profile.`,
    `To use it, open ${window === top ? location.origin + location.pathname : "the game"}, press ${site.wallets ? "Connect" : "Sign in"}, and then "Bring a saved guest key".`,
    "Whoever has this file can play in your name.",
    `\n${code}\n`,
  ].join("\n");
  const href = URL.createObjectURL(new Blob([text], { type: "text/plain" }));
  const download = `guest-key-${address.slice(0, 4)}.txt`;
  const field = h("textarea", { readonly: true, rows: 3 }, code);
  const status = h("p", { class: "notice good", role: "status" });

  async function copy() {
    field.select();
    // A plain-http page has only the older way.
    const copied = navigator.clipboard?.writeText(code).then(() => true, () => false);
    const done = (await copied) || document.execCommand("copy");
    show(status, done ? "Copied. Paste it somewhere safe." : "The code is selected. Copy it from there.");
  }

  await openSheet(
    "Save your guest key",
    h("p", null, "This brings your key and profile to another device, or back to this one."),
    h("p", { class: "muted small" }, "Keep it to yourself: whoever has it can play in your name."),
    h("a", { class: "button primary", href, download }, icon("download"), "Save as a file"),
    h("label", { class: "field" }, "Or keep this code", field),
    h("button", { class: "button", onclick: copy }, icon("copy"), "Copy the code"),
    status,
  ).closed;
  URL.revokeObjectURL(href);
}

/** Says whether a key was brought. It is then the signer. */
export async function bringGuestKey() {
  if (isOnPortal()) return (await showInKeeper("bring")) && useGuestKey().then(() => true);
  const field = h("textarea", { rows: 3, required: true, autocapitalize: "off", spellcheck: "false" });
  const file = h("input", { type: "file", onchange: () => attempt(takeFile) });
  const failure = h("p", { class: "notice bad", role: "alert" });
  let brought = false;

  /** @param {() => Promise<void>} step */
  function attempt(step) {
    show(failure);
    step().catch((error) => show(failure, error.message));
  }

  async function takeFile() {
    const [chosen] = file.files;
    file.value = "";
    if (chosen.size > MAX_BACKUP_BYTES) throw new Error("That file is too large to be a saved guest key.");
    await take(await chosen.text());
  }

  /** @param {string} text */
  async function take(text) {
    const backup = readBackup(text);
    const here = guestSeed();
    if (here === null || here === backup.seed) return use(backup);
    sheet.fill(replacement(await guestAddress(here), () => attempt(() => use(backup))), failure);
  }

  /** @param {Backup} backup */
  async function use(backup) {
    await useGuestKey(backup.seed);
    mergeProfiles(backup);
    brought = true;
    sheet.close();
  }

  /** @param {Event} event */
  function onsubmit(event) {
    event.preventDefault();
    attempt(() => take(field.value));
  }

  const sheet = openSheet(
    "Bring a guest key",
    h(
      "form",
      { class: "stack", onsubmit },
      h("p", { class: "muted" }, "On the device that has it, open your account and press “Save my key”."),
      h("label", { class: "field" }, "Choose the file", file),
      h("label", { class: "field" }, "Or paste the code", field),
      failure,
      h("button", { class: "button primary" }, "Use this key"),
    ),
  );
  await sheet.closed;
  return brought;
}

/**
 * @param {string} address
 * @param {() => void} replace
 */
const replacement = (address, replace) => [
  h(
    "p",
    { class: "notice", role: "alert" },
    `This browser has another guest key${site.wallets ? `, ${shortAddress(address)}` : ""}. Unless you save it, you lose it for good.`,
  ),
  h("button", { class: "button primary", onclick: saveGuestKey }, "Save that key first"),
  h("button", { class: "button", onclick: replace }, "Replace it"),
];
