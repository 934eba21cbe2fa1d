// The sheet on which a player picks a wallet or the guest key.

import { currentSigner, useGuestKey, useWallet } from "./account.js";
import { h } from "./dom.js";
import { hasGuestKey } from "./guest.js";
import { icon } from "./icons.js";
import { openSheet } from "./sheet.js";
import { onWalletsChange, solanaWallets } from "./wallets.js";

/**
 * Gives the signer, after asking for one if need be, or null where the player closes the sheet.
 * Call it before anything is played in the signer's name. It throws an ApiError when offline.
 */
export async function requireSigner() {
  if (!currentSigner()) await chooseSigner();
  await currentSigner()?.introduce();
  return currentSigner();
}

export async function chooseSigner() {
  const sheet = openSheet("Who is playing?");

  async function pickWallet(wallet) {
    try {
      await useWallet(wallet);
      sheet.close();
    } catch (error) {
      draw(`${wallet.name} did not connect. ${error?.message ?? ""}`);
    }
  }

  function pickGuestKey() {
    useGuestKey();
    sheet.close();
  }

  function draw(failure) {
    const wallets = solanaWallets();
    sheet.fill(
      h(
        "p",
        { class: "muted" },
        "A signature puts your name to a score. It is never a transaction, and it is free.",
      ),
      wallets.map((wallet) =>
        option(h("img", { src: wallet.icon, alt: "" }), wallet.name, "Solana wallet", () =>
          pickWallet(wallet),
        ),
      ),
      option(
        icon("key"),
        hasGuestKey() ? "Use my guest key" : "Play as a guest",
        "A key kept in this browser. Boards mark it as a guest.",
        pickGuestKey,
      ),
      wallets.length === 0 &&
        h(
          "p",
          { class: "muted small" },
          "No Solana wallet found. On a phone, open this page in your wallet's browser.",
        ),
      failure && h("p", { class: "notice bad", role: "alert" }, failure),
    );
  }

  const stopListening = onWalletsChange(draw);
  draw();
  await sheet.closed;
  stopListening();
}

const option = (picture, title, hint, onclick) =>
  h(
    "button",
    { class: "option", onclick },
    picture,
    h("span", null, h("strong", null, title), h("small", null, hint)),
  );
