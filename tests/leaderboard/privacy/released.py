"""A site that release a8d5dea wrote, whose leaves hold wallets as they are.

Ann played on the easy board and in `ROOM`, as did `user:kim` there. Cy played on the easy board, and is
hidden. Bob played Ann's listed event in `ROOM`, which is final. Ann beat Bob at Beads, and
they are paired in a knockout.
"""

import gzip
from pathlib import Path

from leaderboard.storage.sqlite import FILE_NAME
from tests.leaderboard.site import Site

EVENT_ID = "afab1c4d95e7c841967a"
TOURNAMENT_ID = "e6396b5aa003cc44"
STOPPED_AT_MS = 1_800_003_924_018


def released_site(folder, clock):
    stored = Path(__file__).parents[2] / "stored/plain-wallets-site.sqlite3.gz"
    (folder / "boards").mkdir()
    (folder / "boards" / FILE_NAME).write_bytes(gzip.decompress(stored.read_bytes()))
    clock.now_ms = STOPPED_AT_MS
    return Site(folder, clock)
