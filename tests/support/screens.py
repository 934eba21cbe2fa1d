"""Checks that a Chromium page can be used on a small phone, with large text and with a screen reader."""

from functools import cache

from tests.support.js_tools import js_tool

LAYOUTS = {
    "at 320 px": ({"width": 320, "height": 568}, ""),
    "in landscape": ({"width": 568, "height": 320}, ""),
    "with large text": ({"width": 390, "height": 844}, "200%"),
}

_SET_TEXT_SIZE = "(size) => document.documentElement.style.setProperty('font-size', size)"
FINISH_ANIMATIONS = """() => document.getAnimations()
  .filter((each) => each.effect.getComputedTiming().endTime < Infinity)
  .forEach((each) => each.finish())"""
_OVERFLOW = """(width) => {
  const roots = [document, ...[...document.body.children].flatMap((each) => each.shadowRoot ?? [])];
  const sheets = roots.flatMap((root) => [...root.querySelectorAll("dialog[open]")]);
  const top = sheets.pop() ?? document.documentElement;
  if (top.scrollWidth <= Math.min(top.clientWidth, width)) return null;
  const edge = top.getBoundingClientRect().left + Math.min(top.clientWidth, width) + 1;
  const sticksOut = (each) => each.getBoundingClientRect().left + each.scrollWidth > edge;
  const leaves = [...top.querySelectorAll("*")]
    .filter((each) => sticksOut(each) && ![...each.children].some(sticksOut));
  return [top.scrollWidth, leaves.slice(0, 3).map((each) => each.outerHTML.slice(0, 120))];
}"""
_VIOLATIONS = """async () => (await axe.run({ preload: false, iframes: false, resultTypes: ["violations"] }))
  .violations
  .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`))"""


async def check_screen(page, *, screenshots=None):
    """Fail with all that is wrong with the screen, or its open sheet. `screenshots` starts their paths."""
    faults = await sideways_overflow(page, screenshots) + await axe_violations(page)
    assert not faults, "\n".join([page.url, *faults])


async def sideways_overflow(page, screenshots=None):
    faults, viewport_before = [], page.viewport_size
    for name, (viewport, text_size) in LAYOUTS.items():
        await page.set_viewport_size(viewport)
        await page.evaluate(_SET_TEXT_SIZE, text_size)
        await page.evaluate(FINISH_ANIMATIONS)
        if found := await page.evaluate(_OVERFLOW, viewport["width"]):
            faults.append(f"{found[0]} px wide {name}: {found[1]}")
        if screenshots:
            await page.screenshot(path=f"{screenshots}-{name.split()[-1]}.png")
    await page.evaluate(_SET_TEXT_SIZE, "")
    await page.set_viewport_size(viewport_before)
    return faults


async def axe_violations(page):
    if not await page.evaluate("'axe' in window"):
        await page.evaluate(_axe_script())
    await page.evaluate(FINISH_ANIMATIONS)
    return await page.evaluate(_VIOLATIONS)


@cache
def _axe_script():
    """axe-core yields between its steps with timers, which would never fire on a frozen page."""
    source = (js_tool("tsc").parents[1] / "axe-core" / "axe.min.js").read_text()
    at_once = "(step, delay) => delay || queueMicrotask(step)"
    return f"() => {{ (function (setTimeout) {{ {source}\n}})({at_once}); }}"
