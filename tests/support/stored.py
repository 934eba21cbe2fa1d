"""What the releases stored. `tests/stored/README.md` says what each archive holds."""

import tarfile

from tests.support.processes import ROOT


def unpack(name, folder):
    with tarfile.open(ROOT / "tests/stored" / f"{name}.tar.xz") as files:
        files.extraction_filter = getattr(tarfile, "data_filter", None)
        files.extractall(folder)
