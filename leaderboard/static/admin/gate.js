// What stands in for every screen until a moderator has signed in.

import { currentSigner } from "../ui/account.js";
import { h, show } from "../ui/dom.js";
import { chooseSigner } from "../ui/sign-in.js";
import { signIn } from "./session.js";

export function gate() {
  const signer = currentSigner();
  const hasWallet = signer && !signer.guest;
  const failure = h("p", { class: "notice bad", role: "alert" });
  const button = h("button", { class: "button primary", onclick: hasWallet ? enter : chooseSigner }, hasWallet ? "Sign in" : "Connect a wallet");

  async function enter() {
    button.setAttribute("disabled", "");
    show(failure);
    await signIn().catch((error) => show(failure, error.message));
    button.removeAttribute("disabled");
  }

  return h(
    "div",
    { class: "stack narrow" },
    h("h1", null, "Moderators' desk"),
    h("p", { class: "muted" }, "For the wallets that this site has named. One signature opens the desk in this tab, for up to two hours. Each act takes another."),
    signer?.guest && h("p", { class: "notice" }, "A guest key cannot moderate."),
    failure,
    button,
  );
}
