// The sheet on which a player picks a wallet or the guest key.

import { currentSigner, useGuestKey, useWallet } from "./account.js";
import { h, show } from "./dom.js";
import { bringGuestKey } from "./guest-sheets.js";
import { guestSeed } from "./guest.js";
import { icon } from "./icons.js";
import { MOBILE_WALLET_NAME } from "./mobile-wallet.js";
import { openSheet } from "./sheet.js";
import { site } from "./site.js";
import { isPhoneOrTablet, walletLinks } from "./wallet-links.js";
import { onWalletsChange, solanaWallets } from "./wallets.js";

/**
 * Gives the signer, after asking for one if need be, or null where the player closes the sheet.
 * Call it before anything is played in the signer's name. It throws an ApiError when offline.
 */
export async function requireSigner() {
  if (!currentSigner() && !site.wallets) await useGuestKey();
  if (!currentSigner() && !(await chooseSigner())) return null;
  await currentSigner()?.introduce();
  return currentSigner();
}

/** Says whether the player chose, or closed the sheet. */
export async function chooseSigner() {
  const sheet = openSheet("Who is playing?");
  const failure = h("p", { class: "notice bad", role: "alert" });
  let chosen = false;

  async function pick(use) {
    show(failure);
    try {
      chosen = (await use()) !== false;
      if (chosen) sheet.close();
    } catch (error) {
      show(failure, error.message);
      failure.scrollIntoView({ block: "nearest" });
    }
  }

  function draw() {
    const wallets = site.wallets ? solanaWallets() : [];
    sheet.fill(
      site.wallets && h("p", { class: "muted" }, "A signature puts your name to a score. It is never a transaction, and it is free."),
      failure,
      wallets.map((wallet) => walletOption(wallet, () => pick(() => useWallet(wallet)))),
      option(
        icon("key"),
        guestSeed() ? "Use my guest key" : "Play as a guest",
        site.wallets ? "A key kept in this browser. Boards mark it as a guest." : "Your name and scores are tied to a key in this browser.",
        () => pick(useGuestKey),
      ),
      site.wallets && wallets.every(({ name }) => name === MOBILE_WALLET_NAME) && waysToAWallet(),
      h("button", { class: "quiet-link", onclick: () => pick(bringGuestKey) }, "Bring a saved guest key"),
    );
  }

  const stopListening = onWalletsChange(draw);
  draw();
  await sheet.closed;
  stopListening();
  return chosen;
}

function waysToAWallet() {
  const note = (text) => h("p", { class: "muted small" }, text);
  if (!isSecureContext) return note("Wallets need an https address, and this one is plain http. A guest key works.");
  if (!isPhoneOrTablet()) return note("No Solana wallet found. Add one to this browser, and reload the page.");
  const link = ({ name, href }) => h("a", { class: "button slim", href, target: window === top ? null : "_blank", rel: "noopener", "aria-label": `Open in ${name}` }, name);
  return h(
    "div",
    { class: "stack tight" },
    note("Or open this page in your wallet's own browser:"),
    h("div", { class: "row fill" }, walletLinks(location).map(link)),
  );
}

const walletOption = (wallet, onclick) =>
  wallet.name === MOBILE_WALLET_NAME
    ? option(icon("wallet"), wallet.name, "Any Solana wallet on this phone", onclick)
    : option(h("img", { src: wallet.icon, alt: "" }), wallet.name, "Solana wallet", onclick);

const option = (picture, title, hint, onclick) =>
  h(
    "button",
    { class: "option", onclick },
    picture,
    h("span", null, h("strong", null, title), h("small", null, hint)),
  );
