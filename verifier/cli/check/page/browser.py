"""Finds the author's own browser, and drives it over the DevTools protocol."""

import asyncio
import os
import re
import shutil
import subprocess
import sys
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import aiohttp
import psutil

PATIENCE_S = 120

_COMMANDS = (
    "google-chrome",
    "google-chrome-stable",
    "chromium",
    "chromium-browser",
    "microsoft-edge",
    "brave-browser",
)
_ON_MACOS = ("Google Chrome", "Chromium", "Microsoft Edge", "Brave Browser")
_ON_WINDOWS = (
    "Google/Chrome/Application/chrome.exe",
    "Microsoft/Edge/Application/msedge.exe",
    "BraveSoftware/Brave-Browser/Application/brave.exe",
)
_NONE_FOUND = (
    "This check plays the game in Chrome, Chromium, Edge or Brave, and found none of them. Install one, "
    "as with `sudo apt install chromium` or from google.com/chrome, or set CHROMIUM to its program's path."
)
_FLAGS = (
    "--headless",
    "--remote-debugging-port=0",
    "--no-first-run",
    "--mute-audio",
    "--hide-scrollbars",
    "--use-mock-keychain",
    "--password-store=basic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-dev-shm-usage",
    "--enable-unsafe-swiftshader",  # WebGL, where there is no graphics card.
    # Without the first, one session reaches the game's frame too. The others start processes for each tab.
    "--disable-features=IsolateSandboxedIframes,SpareRendererForSitePerProcess,PreloadTopChromeWebUI,"
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)


class BrowserFailed(Exception):
    """Its message is a sentence for the author."""


class DevTools:
    """A connection to a browser. A call with a `session` goes to that tab."""

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self._socket = socket
        self._ids = count()
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}

    async def call(self, method: str, session: str | None = None, /, **params: object) -> dict[str, Any]:
        answer = self._waiting[call_id := next(self._ids)] = asyncio.get_running_loop().create_future()
        try:
            await self._send(call_id, method, session, params)
            message = await asyncio.wait_for(answer, PATIENCE_S)
        except TimeoutError:
            raise BrowserFailed(f"The page did not answer for {PATIENCE_S} seconds.") from None
        except ConnectionError:
            raise BrowserFailed("The browser has closed.") from None
        finally:
            del self._waiting[call_id]
        if "error" in message:
            raise BrowserFailed(f"The browser refused {method}: {message['error']['message']}.")
        return dict(message["result"])

    async def listen(self) -> None:
        async for text in self._socket:
            message = text.json()
            if message.get("method") == "Page.javascriptDialogOpening":
                await self._send(
                    next(self._ids), "Page.handleJavaScriptDialog", message["sessionId"], {"accept": True}
                )
            elif message.get("method") == "Inspector.targetCrashed":
                self._fail_all("The browser's tab has crashed.")
            elif (answer := self._waiting.get(message.get("id"))) and not answer.done():
                answer.set_result(message)
        self._fail_all("The browser has closed.")

    async def _send(self, call_id: int, method: str, session: str | None, params: object) -> None:
        to_a_tab = {"sessionId": session} if session else {}
        await self._socket.send_json({"id": call_id, "method": method, "params": params, **to_a_tab})

    def _fail_all(self, cause: str) -> None:
        for answer in self._waiting.values():
            if not answer.done():
                answer.set_exception(BrowserFailed(cause))


def find_browser() -> str:
    if named := os.environ.get("CHROMIUM"):
        if not (path := shutil.which(named)):
            raise BrowserFailed(f"CHROMIUM is {named!r}, which is no program.")
        return path
    if not (path := next(filter(None, map(shutil.which, _usual_places())), None)):
        raise BrowserFailed(_NONE_FOUND)
    return path


def _usual_places() -> Iterator[str]:
    yield from _COMMANDS
    for root in ("/Applications", os.path.expanduser("~/Applications")):  # noqa: PTH111 (it never raises)
        yield from (f"{root}/{name}.app/Contents/MacOS/{name}" for name in _ON_MACOS)
    for root in filter(None, map(os.environ.get, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))):
        yield from (str(Path(root, name)) for name in _ON_WINDOWS)


@asynccontextmanager
async def launched(program: str, only_host: str) -> AsyncIterator[DevTools]:
    """A browser with an empty profile. `only_host` is also its proxy, so no request goes anywhere else."""
    with TemporaryDirectory(prefix="check-", ignore_cleanup_errors=True) as folder:
        flags = [*_FLAGS, f"--user-data-dir={folder}", f"--proxy-server={only_host}"]
        flags.append(f"--proxy-bypass-list=<-loopback>;{only_host}")
        if sys.platform == "linux" and os.geteuid() == 0:
            flags.append("--no-sandbox")  # As in a container. It does not start as root otherwise.
        log = Path(folder, "output.txt")
        with log.open("wb") as output:
            process = psutil.Popen(
                [program, *flags, "about:blank"], stdin=subprocess.DEVNULL, stdout=output, stderr=output
            )
        try:
            address = await _address(program, process, log)
            async with aiohttp.ClientSession() as http, http.ws_connect(address, max_msg_size=0) as socket:
                tools = DevTools(socket)
                listening = asyncio.create_task(tools.listen())
                try:
                    yield tools
                finally:
                    listening.cancel()
        finally:
            _end(process)


async def _address(program: str, process: psutil.Popen, log: Path) -> str:
    said = ""
    for _ in range(PATIENCE_S * 20):
        has_ended = process.poll() is not None
        said = log.read_text(encoding="utf-8", errors="replace")
        if found := re.search(r"DevTools listening on (ws://\S+)\s", said):
            return found[1]
        if has_ended:
            break
        await asyncio.sleep(0.05)
    raise BrowserFailed(
        f"{program} did not start. Set CHROMIUM to another Chrome or Edge. {said[-600:]}".strip()
    )


def _end(process: psutil.Popen) -> None:
    with suppress(psutil.NoSuchProcess):
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                each.kill()
    process.wait()
