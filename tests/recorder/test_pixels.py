"""The pixels that a game reads with no `trust`."""

import io
import zlib
from random import Random

from PIL import Image

from tests.recorder.pages import SEED, STOP

READS = """<script>
  const pen = document.createElement("canvas").getContext("2d");
  const read = () => pen.fillText(pen.getImageData(0, 0, 13, 9).data.join(" "), 0, 0);
  function readFile(address) {
    const image = Object.assign(new Image(), { src: address });
    image.onload = image.onerror = () => {
      pen.reset();
      pen.drawImage(image, 0, 0);
      read();
    };
  }
  %s
</script>"""
NOTHING = bytes(13 * 9 * 4)


def reads_of(page_game, script, files=None):
    trace = page_game(READS % script, files).trace(SEED, [(3, STOP)], calls=range(3))
    assert trace.errors == []
    texts = (each.call.removeprefix("fillText(") for each in trace.calls if each.call.startswith("fillText"))
    return [bytes(map(int, text.partition(",")[0].split())) for text in texts]


def png(image, **how):
    image.save(data := io.BytesIO(), "PNG", **how)
    return data.getvalue()


def noise(seed):
    return Image.frombytes("RGBA", (13, 9), Random(seed).randbytes(len(NOTHING)))


def seen(file):
    """As on a canvas, where a transparent pixel has no colour."""
    data = Image.open(io.BytesIO(file)).convert("RGBA").tobytes()
    return b"".join(data[at : at + 4] if data[at + 3] else bytes(4) for at in range(0, len(data), 4))


def read_files(page_game, files):
    named = {f"{number}.png": file for number, file in enumerate(files)}
    return reads_of(page_game, f"{list(named)}.forEach(readFile);", named)


def test_each_kind_of_png_is_read_as_pillow_reads_it(page_game):
    files = [png(noise(1).convert(mode), optimize=True) for mode in ("RGBA", "RGB", "LA", "L", "1")]
    files += [
        png(noise(2).convert("RGB").quantize(1 << bits), bits=bits, transparency=1) for bits in (1, 2, 4, 8)
    ]
    files.append(png(noise(3).convert("RGB"), transparency=noise(3).getpixel((2, 2))[:3]))
    header, rows = (
        png(noise(4))[:33],
        b"".join(bytes([row % 5]) + Random(row).randbytes(52) for row in range(9)),
    )
    data = b"IDAT" + zlib.compress(rows)
    files.append(header + (len(data) - 4).to_bytes(4) + data + zlib.crc32(data).to_bytes(4) + files[0][-12:])
    assert read_files(page_game, files) == list(map(seen, files))


def test_a_broken_png_throws_nothing(page_game):
    random, files = Random(1), [bytearray(png(noise(seed))) for seed in range(60)]
    for file in files:
        file[random.randrange(random.choice([50, len(file)]))] = random.randrange(256)
    assert len(read_files(page_game, map(bytes, files))) == len(files)


def test_a_canvas_that_holds_what_only_a_browser_knows_is_transparent_until_it_is_cleared(page_game):
    script = """
      pen.fillStyle = "rgb(1, 2, 3)";
      pen.fillRect(0, 0, 13, 9);
      readFile(pen.canvas.toDataURL());
      pen.stroke();
      read();
      pen.clearRect(0, 0, 300, 150);
      pen.fillRect(0, 0, 13, 9);
      read();"""
    assert reads_of(page_game, script) == [NOTHING, bytes([1, 2, 3, 255]) * 13 * 9, NOTHING]
