"""Real Chromium through Playwright, and a wallet that registers itself as an extension would."""

import asyncio
import os
import shutil
from contextlib import asynccontextmanager

import base58
from nacl.signing import SigningKey
from playwright.async_api import async_playwright, expect

PATIENCE_MS = 30_000
PHONE = {"viewport": {"width": 390, "height": 844}, "has_touch": True, "is_mobile": True}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}
ANDROID = PHONE | {
    "user_agent": "Mozilla/5.0 (Linux; Android 10; K) AppleWebKit/537.36 (KHTML, like Gecko) "
    "Chrome/140.0.0.0 Mobile Safari/537.36"
}
LAN_HOST = "phone.test"
"""Chromium takes this name for 127.0.0.1, but not for a secure origin: as a phone sees a LAN address."""

expect.set_options(timeout=PATIENCE_MS)

WALLET_SCRIPT = """
(() => {
  const listeners = new Set();
  const account = (address) => ({ address, chains: ["solana:mainnet"], features: ["solana:signMessage"] });
  const wallet = {
    version: "1.0.0",
    name: "Test Wallet",
    icon: "data:image/svg+xml;base64," + btoa(
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2">' +
      '<circle cx="1" cy="1" r="1" fill="#a8f"/></svg>'),
    chains: ["solana:mainnet"],
    accounts: [],
    features: {
      "standard:connect": {
        version: "1.0.0",
        async connect({ silent = false } = {}) {
          return { accounts: (wallet.accounts = [account(await testWalletConnect(silent))]) };
        },
      },
      "standard:events": {
        version: "1.0.0",
        on: (_event, listener) => (listeners.add(listener), () => listeners.delete(listener)),
      },
      "solana:signMessage": {
        version: "1.0.0",
        async signMessage({ account, message }) {
          const signed = await testWalletSign(account.address, [...message]);
          if (!signed) throw new Error("User rejected the request.");
          return [{ signature: Uint8Array.from(signed[0]), signedMessage: Uint8Array.from(signed[1]) }];
        },
      },
    },
  };
  window.testWalletSwitch = (address) => {
    wallet.accounts = [account(address)];
    listeners.forEach((listener) => listener({ accounts: wallet.accounts }));
  };
  const registerWith = ({ register }) => register(wallet);
  dispatchEvent(new CustomEvent("wallet-standard:register-wallet", { detail: registerWith }));
  addEventListener("wallet-standard:app-ready", ({ detail }) => registerWith(detail));
})();
"""


class BrowserWallet:
    """Signs for real. Set `declines` to refuse, and `hardware` to sign inside the off-chain header.

    It answers nothing while `awake` is cleared. `asked` lists each request that its owner would have seen.
    """

    def __init__(self):
        self.key = SigningKey.generate()
        self.declines = False
        self.hardware = False
        self.awake = asyncio.Event()
        self.awake.set()
        self.asked = []
        self.signed = []

    @property
    def address(self):
        return base58.b58encode(bytes(self.key.verify_key)).decode()

    async def install(self, context):
        await context.expose_function("testWalletConnect", lambda silent: self._connect(silent))
        await context.expose_function("testWalletSign", lambda *asked: self._sign(*asked))
        await context.add_init_script(WALLET_SCRIPT)

    async def connect(self, page):
        await page.get_by_role("button", name="Connect", exact=True).click()
        await page.get_by_role("button", name="Test Wallet").click()
        await expect(page.get_by_role("dialog")).to_have_count(0)

    async def switch_account(self, page, key):
        self.key = key
        await page.evaluate("(address) => testWalletSwitch(address)", self.address)

    async def _connect(self, silent):
        if not silent:
            self.asked.append("connect")
            await self.awake.wait()
        return self.address

    async def _sign(self, address, message):
        self.asked.append("sign")
        await self.awake.wait()
        if self.declines or address != self.address:
            return None
        message = bytes(message)
        self.signed.append(message.decode())
        if self.hardware:
            message = b"\xffsolana offchain\x01\x01" + bytes(self.key.verify_key) + message
        return list(self.key.sign(message).signature), list(message)


class Browser:
    def __init__(self, chromium):
        self._chromium = chromium
        self.errors = []

    async def open(self, url, *, wallet=None, device=PHONE, frozen=False, prepare=None, **options):
        """Open a page with storage of its own. A `frozen` page's time moves only by `page.clock`.

        `prepare(context)` is awaited before the page loads.
        """
        context = await self._chromium.new_context(**device, **options)
        context.set_default_timeout(PATIENCE_MS)
        if wallet:
            await wallet.install(context)
        if prepare:
            await prepare(context)
        if frozen:
            await context.clock.install(time=0)
            await context.clock.pause_at(3600)
        page = await context.new_page()
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", self._note_policy_violation)
        await page.goto(url)
        return page

    def _note_policy_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)


@asynccontextmanager
async def chromium(*more_flags):
    """Gives a `Browser`, and fails at the end if a page threw or broke the content security policy."""
    names = filter(None, (os.environ.get("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"))
    path = next(filter(None, map(shutil.which, names)), None)
    assert path, "Put chromium on PATH, or set CHROMIUM to a Chromium or Chrome."
    async with async_playwright() as playwright:
        flags = [f"--host-resolver-rules=MAP {LAN_HOST} 127.0.0.1", "--disable-gpu", "--no-proxy-server"]
        launched = await playwright.chromium.launch(executable_path=path, args=[*flags, *more_flags])
        browser = Browser(launched)
        try:
            yield browser
        finally:
            await launched.close()
    assert not browser.errors, browser.errors
