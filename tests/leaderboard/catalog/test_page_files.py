"""A game's `page/` is served as engines export it."""

import gzip
import os

import pytest

from tests.leaderboard.catalog.games import GOLF, START, write
from tests.support.folders import add_game

pytestmark = pytest.mark.databases("sqlite")
EMPTY_MODULE = b"\0asm\1\0\0\0"
# One stored block of Brotli, and the empty block that ends it.
BROTLI = b"\x0b\x07\x80window.br = 42;\x03"


def get(site, name, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return site.http.get(f"/games/golf/1/{name}", headers=headers)


async def test_an_edit_is_served_whatever_its_size_its_date_and_the_files_beside_it(site):
    script = site.golf / "page/main.js"
    write(script, "let a = 1;")
    (site.golf / "page/main.js.gz").write_bytes(gzip.compress(b"let a = 0;"))
    first = await get(site, "main.js")
    tag, before = first.headers["ETag"], script.stat()
    assert await first.text() == "let a = 1;" and "Last-Modified" not in first.headers
    assert (await get(site, "main.js", If_None_Match=tag)).status == 304
    assert await (await get(site, "main.js", Range="bytes=8-", If_Range=tag)).text() == "1;"

    write(script, "let a = 2;")
    os.utime(script, ns=(before.st_atime_ns, before.st_mtime_ns))
    later = "Fri, 01 Jan 2100 00:00:00 GMT"
    for asked in (
        {"If_None_Match": tag},
        {"If_Modified_Since": later},
        {"Range": "bytes=8-", "If_Range": tag},
    ):
        assert await (await get(site, "main.js", **asked)).text() == "let a = 2;"


async def test_a_page_runs_compressed_files_and_frames_its_own_in_isolation(site, browser):
    folder = add_game(site.golf.parent, "engine/1", GOLF, isolated=True)
    write(folder / "parts/start.js", START)
    files = {
        "a.js.gz": gzip.compress(b"window.gz = 1;"),
        "b.js.br": BROTLI,
        "c.cjs": b"window.cjs = 3;",
        "d.wasm.gz": gzip.compress(EMPTY_MODULE),
        "levels.json.gz": gzip.compress(b"[]"),
        "inner.html": b"<script>parent.inner = crossOriginIsolated</script>",
        "worker.js": b"postMessage(typeof SharedArrayBuffer)",
        "index.html": b"""<script src="a.js.gz"></script><script src="b.js.br"></script>
            <script src="c.cjs"></script><iframe src="inner.html"></iframe>""",
    }
    (folder / "page").mkdir()
    for name, content in files.items():
        (folder / "page" / name).write_bytes(content)
    await site.stop_verifier()
    await site.start_verifier()
    await site.restart()

    page = await browser.open(f"{site.url}/games/engine/1/")
    seen = await page.evaluate("""async () => {
      await WebAssembly.compileStreaming(fetch("d.wasm.gz"));
      const packed = (await fetch("levels.json.gz")).body.pipeThrough(new DecompressionStream("gzip"));
      const { data } = await new Promise((hear) => (new Worker("worker.js").onmessage = hear));
      const round = await (await (await import("/sdk.js")).connect()).practice();
      return [gz, br, cjs, inner, data, await new Response(packed).json(), round.score];
    }""")
    assert seen == [1, 42, 3, True, "function", [], 0]
    write(site.golf / "page/index.html", "<p>Golf")
    await page.goto(f"{site.url}/games/golf/1/")
    assert not await page.evaluate("crossOriginIsolated")
