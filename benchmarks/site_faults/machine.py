"""`leaderboard serve` on a simulated machine: a folder with its boot id and the offsets of its clocks."""

import mmap
import sys
from pathlib import Path

from leaderboard.cli import main
from leaderboard.runtime import site_clock
from leaderboard.runtime.clock import steady_clock, wall_clock
from leaderboard.runtime.outages import Outages

FORGETFUL = "--forgetful"


class Machine:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.boot_id_file = folder / "boot_id"
        if not folder.exists():
            folder.mkdir()
            self.boot_id_file.write_text(folder.name)
            (folder / "offsets").write_bytes(bytes(16))
        with (folder / "offsets").open("r+b") as file:
            self._offsets_ms = memoryview(mmap.mmap(file.fileno(), 16)).cast("q")

    def wall(self) -> int:
        return wall_clock() + self._offsets_ms[0]

    def steady(self) -> int:
        return steady_clock() + self._offsets_ms[1]

    def step_wall(self, ms: int) -> None:
        self._offsets_ms[0] += ms

    def pass_time(self, ms: int) -> None:
        self._offsets_ms[0] += ms
        self._offsets_ms[1] += ms


if __name__ == "__main__":
    machine = Machine(Path(sys.argv[1]))
    site_clock.BOOT_ID_FILE = machine.boot_id_file
    if FORGETFUL in sys.argv:
        Outages.excused_ms = lambda *_, **__: 0  # type: ignore[method-assign]
    main(["serve"], prog_name="leaderboard", obj=(machine.wall, machine.steady))
