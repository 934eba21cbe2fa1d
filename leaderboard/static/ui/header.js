// The bar at the top of the site's own pages: the choice of game, and who is playing.

import { followCalls } from "./tournaments/call.js";
import { guestRestored, onSignerChange, signOut } from "./account.js";
import { siteUrl } from "./api.js";
import { brand } from "./brand.js";
import { isOffered } from "./built-in.js";
import { editCard, editLabel } from "./card-editor.js";
import { h, show } from "./dom.js";
import { deleteMyData } from "./erasure.js";
import { saveGuestKey } from "./guest-sheets.js";
import { hiddenNotice } from "./hidden.js";
import { icon } from "./icons.js";
import { keepFrameToThisPage } from "./links.js";
import { currentPlayer, watchMe } from "./me.js";
import { avatar, bareName, playerCard } from "./player.js";
import { reportNameButton } from "./report.js";
import { openSheet } from "./sheet.js";
import { chooseSigner } from "./sign-in.js";
import { site } from "./site.js";
import { showWalletRequests } from "./waiting-sheet.js";

/**
 * `paths` are the bar's links by their labels, and `current` is this page's label.
 * Wait for it before the first screen, which then knows a returning guest.
 */
export async function mountHeader(current = "Games", paths = /** @type {object} */ ({ Games: "/games" })) {
  keepFrameToThisPage();
  showWalletRequests();
  await guestRestored;
  const links = Object.entries(paths)
    .filter(([label, path]) => (path === "/games" ? !site.title : label === current || path.startsWith("/games/") || isOffered(path)))
    .map(([label, path]) => h("a", { href: siteUrl(path), "aria-current": label === current && "page" }, label));
  const account = accountButton();
  const home = h("a", { class: "logo", href: siteUrl("/games"), "aria-label": !site.title && "All games" }, brand());
  document.body.prepend(
    h("header", { class: "site-header" }, home, links.length > 0 && h("nav", { "aria-label": "Games" }, links), account),
  );
  document.querySelector("main")?.after(h("footer", { class: "site-footer" }, reportNameButton()));
  followCalls();
}

export function accountButton() {
  const signIn = site.wallets ? "Connect" : "Sign in";
  const account = h("button", {
    class: "account",
    onclick: () => (currentPlayer() ? openAccount() : chooseSigner()),
  });
  watchMe((me) =>
    show(account, me ? avatar(me) : icon(site.wallets ? "wallet" : "person"), h("span", null, me ? bareName(me) : signIn)),
  );
  return account;
}

function openAccount() {
  const me = currentPlayer();
  const action = (label, act, kind = "") =>
    h("button", { class: `button ${kind}`, onclick: () => act(sheet.close()) }, label);
  const sheet = openSheet(
    "Your account",
    h("div", { class: "panel stack" }, playerCard(me), site.wallets && h("code", null, me.wallet)),
    hiddenNotice(me),
    me.guest && [
      h(
        "p",
        { class: "muted small" },
        origin === "null"
          ? "Here your guest key lasts only until you leave the page. "
          : "A browser may delete your guest key: Safari can, after a week without a visit. ",
        "Save it to keep it, or to play on another device.",
        site.wallets && " Never send funds to it.",
      ),
      action("Save my key", saveGuestKey),
    ],
    action(editLabel(me), editCard, "primary"),
    h("div", { class: "row fill" }, action("Switch", chooseSigner), action(site.wallets ? "Disconnect" : "Sign out", signOut)),
    action("Delete my data", deleteMyData, "slim"),
  );
  sheet.closed.then(onSignerChange(sheet.close));
}
