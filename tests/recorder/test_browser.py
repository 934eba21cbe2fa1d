"""The recorder in Chromium: what it owns is the same in the sandbox, and the game feels as it did."""

import io
import wave

import pytest
from PIL import Image

from tests.recorder.pages import LAYOUT, PIXELS, SEED, STOP, assert_replays
from tests.support.browser import PHONE

pytestmark = [pytest.mark.slow, pytest.mark.asyncio(loop_scope="module")]

NOTES = """<style>body { margin: 0 } p { position: fixed; top: 590px }</style><p id=notes></p>
<script>const note = (...said) => notes.append(`${said.join(" ")}|`);</script>"""


async def notes_of(frame):
    return (await frame.inside("notes.textContent")).split("|")[:-1]


def picture(kind):
    Image.new("RGB", (12, 7), "red").save(data := io.BytesIO(), kind)
    return data.getvalue()


def quarter_second():
    with wave.open(data := io.BytesIO(), "wb") as sound:
        sound.setparams((1, 1, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(2000))
    return data.getvalue()


LOADING = """
<script type=importmap>{"imports": {"lib": "./lib/a.js"}}</script>
<img id=inHtml src=/a.jpg>
<script>
  const at = (what) => (...more) => note(what, ...more, performance.now().toFixed(1));
  const image = new Image();
  image.onload = () => at("image")(image.width, image.naturalHeight);
  image.src = "missing.png";
  image.src = "a.png";
  fetch("/data.json").then((answer) => answer.json()).then(({ n }) => at("fetch")(n));
  fetch("nothing").then(({ status }) => at("fetch")(status));
  const request = new XMLHttpRequest();
  request.open("GET", "a.png");
  request.responseType = "blob";
  request.onload = () => createImageBitmap(request.response).then(({ width }) => at("bitmap")(width));
  request.send();
  const audio = new AudioContext();
  fetch("a.wav").then(async (answer) => {
    const buffer = await audio.decodeAudioData(await answer.arrayBuffer());
    const source = Object.assign(audio.createBufferSource(), { buffer });
    source.onended = () => at("sound")(buffer.duration);
    source.connect(audio.destination);
    source.start();
  });
  Object.assign(new Audio("a.wav"), { onended: () => at("element")() }).play();
  const doubling = new Blob(["onmessage = ({ data }) => postMessage(data * 2)"]);
  const worker = new Worker(URL.createObjectURL(doubling));
  worker.onmessage = ({ data }) => at("worker")(data);
  worker.postMessage(4);
  document.head.append(Object.assign(document.createElement("script"), { src: "late.js" }));
  document.write("<b id=written></b><script>note(written.localName)<\\/script>");
  inHtml.animate({ opacity: 0 }, 100).finished.then(() => at("animation")());
  onload = () => at("load")(inHtml.width);
  note(Math.random(), new Date().getHours(), (1234.5).toLocaleString(), 1.1 ** 33.3, crypto.randomUUID());
  const pen = document.createElement("canvas").getContext("2d");
  pen.rotate(1);
  pen.translate(3, 4);
  Object.assign(inHtml.style, { left: `${1 / 3}px`, top: 5, color: "#f00" });
  const [turned, same] = [pen.getTransform(), new DOMMatrix("rotate(1rad) translate(3px, 4px)")];
  const { x, y } = same.inverse().transformPoint(turned.transformPoint({ x: 1, y: 2 }));
  note(x.toFixed(9), y.toFixed(9), inHtml.cloneNode().style.cssText);
  note([3, 1, 2, 5, 4].sort(() => Math.random() - 0.5), navigator.language, innerWidth, typeof indexedDB);
</script>
<script type=module>
  import { a } from "lib";
  const { b } = await import("./lib/b.js");
  at("modules")(a, b);
</script>"""


async def test_loads_time_and_chance_are_the_same_in_the_sandbox(player, page_game):
    files = {
        "a.png": picture("PNG"),
        "a.jpg": picture("JPEG"),
        "a.wav": quarter_second(),
        "data.json": '{"n": 3}',
    }
    files |= {"late.js": "at('late')()", "lib/a.js": "export const a = 1", "lib/b.js": "export const b = 2"}
    game = page_game(NOTES + LOADING, files)
    frame = await player.start(game, device={"locale": "de-DE", "timezone_id": "Asia/Tokyo"})
    await frame.step(30)
    assert_replays(game, await frame.finish())
    first, random_draws, read_back, sorting, *timed = await notes_of(frame)
    assert (first, "1,234.5" in random_draws, sorting.endswith("en-US 800 undefined")) == ("b", True, True)
    assert read_back == "1.000000000 2.000000000 left: 0.3333333333333333px; color: rgb(255, 0, 0);"
    assert {note.rpartition(" ")[0] for note in timed} == {
        *("image 12 7", "fetch 3", "fetch 404", "bitmap 12", "sound 0.25", "element", "worker 8", "late"),
        *("animation", "load 12", "modules 1 2"),
    }


CONTROLS = """
<canvas id=c width=200 height=100 style="display: block; margin: 50px auto; width: 400px"></canvas>
<form onsubmit="note('submit', who.value, box.checked); return false">
  <input id=who><input id=box type=checkbox></form>
<script>
  c.onclick = (event) => note("click", (event.clientX - c.getBoundingClientRect().left) / c.clientWidth);
  c.addEventListener("touchstart", ({ touches }) => note("touch", touches.length, "ontouchstart" in window));
  onwheel = ({ deltaY }) => note("wheel", deltaY);
  onkeydown = (event) => event.target === who || note(event.code, event.key, event.keyCode, event.shiftKey);
  setInterval(() => {
    const [pad] = navigator.getGamepads();
    if (pad?.buttons[0].pressed) ranked.score(pad.axes[1] * 10);
  }, 50);
</script>"""
GAMEPAD = "Navigator.prototype.getGamepads = () => [{ buttons: [{ value: 1 }], axes: [0, -0.5] }]"


async def test_each_kind_of_input_reaches_the_game_and_replays(player, page_game):
    game = page_game(NOTES + CONTROLS)
    frame = await player.start(game, prepare=lambda context: context.add_init_script(GAMEPAD))
    mouse, keys = frame.page.mouse, frame.page.keyboard
    await frame.step(1)
    await mouse.click(300, 100)
    await keys.press("Shift+KeyA")
    await frame.step(5)
    await mouse.wheel(0, 120)
    while len(await notes_of(frame)) < 4:
        await frame.step(1)
    await mouse.click(*await centre_of(frame, "#box"))
    await mouse.click(*await centre_of(frame, "#who"))
    await keys.type("Ada Lovelace")
    await keys.press("Enter")
    await frame.step(30)
    ended = await frame.finish()
    assert await notes_of(frame) == [
        "click 0.25",
        "ShiftLeft Shift 16 true",
        "KeyA A 65 true",
        "wheel 120",
        "submit Ada Lovelace true",
    ]
    assert assert_replays(game, ended).played.outcome.score == -5


async def centre_of(frame, selector):
    box = await frame.page.frame_locator("iframe").locator(selector).bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


async def test_a_tap_is_a_touch_and_a_click(player, page_game):
    game = page_game(NOTES + CONTROLS)
    frame = await player.start(game, device=PHONE | {"viewport": {"width": 980, "height": 700}})
    await frame.step(1)
    await frame.page.touchscreen.tap(500, 100)
    await frame.step(5)
    assert_replays(game, await frame.finish())
    assert await notes_of(frame) == ["touch 1 true", "click 0.75"]


ASKING = """<b id=word style="font: 40px serif">wide words</b><canvas id=c></canvas><script>
  const context = c.getContext("2d");
  context.fillStyle = "rgb(200, 0, 0)";
  context.fill(new Path2D("M0 0H9V9H0"));
  (function frame() {
    ranked.stats({ width: word.offsetWidth, red: context.getImageData(0, 0, 20, 20).data[0] });
    requestAnimationFrame(frame);
  })();
</script>"""


@pytest.mark.parametrize("trust", [[], ["layout", "pixels"]])
async def test_both_sides_get_the_same_answers_which_are_the_browsers_under_trust(player, page_game, trust):
    game = page_game(ASKING, trust=trust, stats={"width": {}, "red": {}})
    frame = await player.start(game)
    await frame.step(20)
    ended = await frame.finish()
    assert assert_replays(game, ended).played.stats == ended["stats"]
    assert (ended["stats"]["width"] > 120, ended["stats"]["red"]) == ((True, 200) if trust else (False, 0))
    assert [move[0] for move in ended["moves"] if move[1] in (LAYOUT, PIXELS)] == [0] * len(trust)


LAYERED = """<img id=sprite src=a.png><script>
  const [pen, other] = [0, 1].map(() => document.createElement("canvas").getContext("2d"));
  pen.fillStyle = "#20c040";
  pen.fillRect(1, 1, 30, 9);
  pen.drawImage(sprite, 4, 5);
  pen.clearRect(6, 6, 2, 2);
  other.imageSmoothingEnabled = false;
  other.setTransform(-2, 0, 0, 2, 60, 0);
  other.drawImage(pen.canvas, 2, 2, 20, 12, 1, 1, 20, 12);
  other.putImageData(pen.getImageData(0, 0, 9, 9), 3, 3);
  note(...other.getImageData(0, 0, 64, 32).data.slice(4 * (10 * 64 + 40), 4 * (10 * 64 + 41)));
</script>"""


async def test_the_fixed_pixels_of_files_and_rectangles_are_the_browsers_own(player, page_game):
    game = page_game(NOTES + LAYERED, {"a.png": picture("PNG")}, trust=["pixels"])
    frame = await player.start(game)
    await frame.step(2)
    ended = await frame.finish()
    assert_replays(game, ended)
    assert await notes_of(frame) == ["255 0 0 255"]
    assert [move for move in ended["moves"] if move[1] == PIXELS] == []


async def test_a_page_with_frames_of_its_own_replays(player, page_game):
    script = """const added = document.body.appendChild(document.createElement("iframe"));
    added.src = "about:blank"; ranked.score(added.contentDocument ? 1 : 2); first.remove();"""
    game = page_game(f"<iframe id=first></iframe><script>{script}</script>")
    frame = await player.start(game)
    await frame.step(2)
    assert_replays(game, await frame.finish())


DRAWING = """<svg id=board viewBox="0 0 40 10" width=400 height=200 style="display: block; margin: auto">
<g id=moved transform="translate(5)"><circle id=ball cx=9 cy=5 r=2 /></g></svg><script>
  board.onclick = ({ clientX, clientY }) => {
    const at = Object.assign(board.createSVGPoint(), { x: clientX, y: clientY });
    const { x, y } = at.matrixTransform(moved.getScreenCTM().inverse());
    ball.r.baseVal.value += 1;
    note(Math.round(x), Math.round(y), ball.getBBox().width);
  };
</script>"""


async def test_a_press_on_an_svg_is_found_in_its_own_units(player, page_game):
    game = page_game(NOTES + DRAWING)
    frame = await player.start(game)
    await frame.step(1)
    await frame.page.mouse.click(300, 120)
    await frame.step(5)
    assert_replays(game, await frame.finish())
    assert await notes_of(frame) == ["5 7 6"]


COUNTING = """<script>
  let frames = +(localStorage.frames ?? 0);
  let keys = 0;
  onkeydown = () => (keys++, (localStorage.frames = frames));
  onkeyup = () => (keys += 1000);
  (function frame() {
    ranked.score(frames++);
    ranked.stats({ keys });
    requestAnimationFrame(frame);
  })();
</script>"""

DISPLAY = """if (window !== top) {
  let [nowMs, waiting] = [0, []];
  const { port1, port2 } = new MessageChannel();
  performance.now = () => nowMs;
  window.setInterval = () => 0;
  window.requestAnimationFrame = (draw) => waiting.push(draw);
  window.show = async (hertz, seconds) => {
    for (let frame = 0; frame < hertz * seconds; frame++) {
      nowMs += 1000 / hertz;
      for (const draw of waiting.splice(0)) draw(nowMs);
      await new Promise((done) => ((port1.onmessage = done), port2.postMessage(0)));
    }
  };
}"""


@pytest.fixture(scope="module")
def counting(page_game):
    return page_game(COUNTING, stats={"keys": {}})


def with_display(context):
    return context.add_init_script(DISPLAY)


@pytest.mark.parametrize("hertz", [30, 144])
async def test_a_ranked_round_has_sixty_ticks_a_second_on_any_display_and_empty_storage(
    player, counting, hertz
):
    frame = await player.start(counting, prepare=with_display, mode="ranked", storage={"frames": "5000"})
    await frame.said("progress")
    await frame.tell("pause")
    await frame.inside(f"show({hertz}, 2)")
    ended = await frame.finish()
    assert ended["score"] == ended["tick"] == pytest.approx(120, abs=2)


async def test_practice_keeps_the_players_storage(player, counting):
    frame = await player.start(counting, storage={"frames": "5000"})
    await frame.step(10)
    await frame.page.keyboard.press("a")
    await frame.step(1)
    assert (await frame.said("storage"))["storage"] == {"frames": "5011"}


async def test_a_round_goes_on_from_its_saved_log_and_can_be_watched(player, counting):
    frame = await player.start(counting)
    await frame.step(70)
    await frame.page.keyboard.down("a")
    await frame.step(5)
    saved = await frame.said("moves")

    frame = await player.start(counting, mode="ranked", log=saved, elapsed_ms=5000)
    await frame.reach(300)
    await frame.page.keyboard.press("b")
    await frame.page.wait_for_function("said.progress.stats.keys === 2002")
    ended = await frame.finish()
    ended["moves"] = saved + ended["moves"]
    assert_replays(counting, ended)

    frame = await player.start(counting, mode="watch", log=ended["moves"])
    await frame.tell("seek", tick=2**53 - 1)
    watched = await frame.said("ended")
    assert (watched["outcome"], watched["diverged_at"]) == (ended["outcome"], None)


async def test_a_full_log_ends_the_round_with_its_score(player, page_game):
    game = page_game(COUNTING, max_moves=3)
    frame = await player.start(game)
    await frame.step(600)
    ended = await frame.finish()
    assert (ended["ending"], len(ended["moves"]), ended["moves"][-1][1]) == ("stopped", 3, STOP)
    assert game.replay(SEED, ended["moves"]).outcome.score == ended["score"] == 179
