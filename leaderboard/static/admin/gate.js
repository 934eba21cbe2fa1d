// What stands in for every screen until a moderator has signed in, and the screen of a one-time link.

import { currentSigner } from "../ui/account.js";
import { h, show } from "../ui/dom.js";
import { loaded } from "../ui/loaded.js";
import { chooseSigner } from "../ui/sign-in.js";
import { site } from "../ui/site.js";
import { askToEnrol, enrol, passkeySession } from "./passkeys.js";
import { openWith, signIn } from "./session.js";

/** @typedef {{elsewhere: string | null, wallets: boolean, notice: string | null}} Ways */

/** @param {unknown[]} parts */
const screen = (...parts) => h("div", { class: "stack narrow" }, h("h1", null, "Moderators' desk"), parts);

/** @param {string} label @param {() => Promise<unknown>} act */
function step(label, act) {
  const failure = h("p", { class: "notice bad", role: "alert" });
  const button = h("button", { class: "button primary", onclick }, label);
  async function onclick() {
    button.setAttribute("disabled", "");
    show(failure);
    await act().catch((error) => show(failure, error.message));
    button.removeAttribute("disabled");
  }
  return [failure, button];
}

export const gate = () =>
  screen(
    loaded("/api/admin/desk", (/** @type {Ways} */ { elsewhere, wallets, notice }) => [
      notice && h("p", { class: "notice", role: "status" }, notice),
      wallets && byWallet(),
      elsewhere
        ? h("a", { class: wallets ? "quiet-link" : "button primary", href: elsewhere + location.hash }, "Use a passkey")
        : step("Use my passkey", async () => openWith(await passkeySession())),
    ]),
  );

function byWallet() {
  const signer = currentSigner();
  document.body.classList.add("desk-with-wallets");
  site.wallets = true; // `--no-wallets` is for players, and locks no moderator out.
  return [
    h("p", { class: "muted" }, "For a wallet that this site has named, one signature opens the desk in this tab, for up to two hours. Each act takes another."),
    signer?.guest && h("p", { class: "notice" }, "A guest key cannot moderate."),
    signer && !signer.guest ? step("Sign in", signIn) : h("button", { class: "button primary", onclick: chooseSigner }, "Connect a wallet"),
  ];
}

/** @param {import("./types.js").Asked} visit */
export function enrolScreen({ argument: key }) {
  async function makePasskey() {
    const session = await enrol(key);
    history.replaceState(null, "", "#/");
    openWith(session);
  }
  /** @param {{name: string}} invited */
  const draw = ({ name }) => [
    h("p", null, "This link makes you the moderator ", h("strong", null, h("bdi", null, name)), "."),
    h("p", { class: "muted" }, "Your device or password manager keeps a passkey, which opens this desk from now on. Bookmark the desk once you are in."),
    step("Make a passkey", makePasskey),
  ];
  return screen(loaded(() => askToEnrol(key), draw));
}
