"""A browser tab with one round of a game in it. js/host.js is its other half."""

import asyncio
import json
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from typing import Any

from verifier.cli.check.page.browser import BrowserFailed, DevTools
from verifier.cli.check.page.random_input import Input, Point

_BUTTONS = """[...document.querySelectorAll("body *")].slice(0, 500)
  .filter((each) => each.matches("button, input, [onclick]") || getComputedStyle(each).cursor === "pointer")
  .map((each) => each.getBoundingClientRect())
  .map(({ x, y, width, height }) => [x + width / 2, y + height / 2].map(Math.round))
  .filter(([x, y]) => x > 0 && y > 0 && x < innerWidth && y < innerHeight)"""


class Tab:
    def __init__(self, tools: DevTools, session: str) -> None:
        self._tools, self._session = tools, session

    async def call(self, method: str, **params: object) -> dict[str, Any]:
        return await self._tools.call(method, self._session, **params)

    async def host(self, function: str, *arguments: object) -> Any:
        """Calls an export of host.js."""
        return await self._evaluate(
            f"import('/check/host.js').then((host) => host.{function}(...{json.dumps(arguments)}))"
        )

    async def send(self, inputs: Iterable[Input]) -> None:
        """Together, since the browser holds a lone move back until it next draws."""
        await asyncio.gather(*(self.call(method, **params) for method, params in inputs))

    async def picture(self) -> str:
        """A PNG, in base64."""
        return str((await self.call("Page.captureScreenshot", optimizeForSpeed=True))["data"])

    async def buttons(self) -> list[Point]:
        return [(x, y) for x, y in await self._in_the_game(_BUTTONS) or ()]

    async def _in_the_game(self, expression: str) -> Any:
        """In a world of its own, where the recorder has changed nothing. Gives None if the game has left."""
        with suppress(BrowserFailed, KeyError):
            frame = (await self.call("Page.getFrameTree"))["frameTree"]["childFrames"][0]["frame"]
            world = await self.call("Page.createIsolatedWorld", frameId=frame["id"], worldName="check")
            return await self._evaluate(expression, contextId=world["executionContextId"])
        return None

    async def _evaluate(self, expression: str, **where: object) -> Any:
        answer = await self.call(
            "Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True, **where
        )
        if thrown := answer.get("exceptionDetails"):
            raise BrowserFailed(thrown["exception"]["description"].partition("\n")[0].removeprefix("Error: "))
        return answer["result"].get("value")


@asynccontextmanager
async def open_tab(tools: DevTools, host: str, screen: tuple[int, int], by_touch: bool) -> AsyncIterator[Tab]:
    """With empty storage."""
    context = await tools.call("Target.createBrowserContext")
    try:
        target = await tools.call("Target.createTarget", url="about:blank", **context)
        tab = Tab(tools, (await tools.call("Target.attachToTarget", flatten=True, **target))["sessionId"])
        width, height = screen
        await asyncio.gather(
            tab.call("Page.enable"),
            tab.call(
                "Emulation.setDeviceMetricsOverride",
                width=width,
                height=height,
                deviceScaleFactor=1,
                mobile=False,
            ),
            tab.call("Emulation.setTouchEmulationEnabled", enabled=by_touch),
            tab.call("Emulation.setFocusEmulationEnabled", enabled=True),
            tab.call("Page.addScriptToEvaluateOnNewDocument", source="frameElement?.prepare?.(window)"),
        )
        await tab.call("Page.navigate", url=f"http://{host}/check/index.html")
        yield tab
    finally:
        with suppress(BrowserFailed):
            await tools.call("Target.disposeBrowserContext", **context)
