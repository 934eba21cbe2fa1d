"""A released recorder never changes, or rounds that it recorded would no longer replay.

Do not mend a failure here by changing what is expected. Leave that version as it was, and add the next.
"""

from hashlib import sha256

import pytest

from rules.manifest import read_manifest
from tests.recorder.pages import write_page
from verifier.building import RECORDER
from verifier.recorder import read_page

SOURCES = {"v1": "761d0e9c370d99c306f77255cd8bbb1be13e73f1b55881e213a2f1d804fe3458"}
PREPARED = {1: "749a151ba0f3e9e6c63ae9889cd331deb1ad6ba6aed3ea9b86ac3c385c66764c"}

SCRIPT = 'let a = 2 ** 0.5; a.b[0] **= 3; import("./a.json"); Function("return this")();'
HTML = f"""<html lang=en><script>{SCRIPT}</script>
<script type="module">{SCRIPT}</script><script type=x>**</script>"""


def test_each_version_is_built_from_the_same_files_and_libraries():
    assert {
        file.parent.name: file.read_text() for file in RECORDER.folder().glob("*/sources.sha256")
    } == SOURCES


@pytest.mark.parametrize("version", PREPARED)
def test_each_version_is_given_a_page_in_the_same_way(tmp_path, version):
    folder = write_page(tmp_path, HTML, {"a.js": SCRIPT, "a.json": "{}", "a.ogg": ""}, recorder=version)
    files = dict(read_page(folder, read_manifest((folder / "game.json").read_bytes())).sandboxed)
    del files["ranked-recorder.js"]
    assert sha256(repr(sorted(files.items())).encode()).hexdigest() == PREPARED[version]
