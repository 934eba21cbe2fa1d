"""How long the feed keeps a record. Where verifiers disagree on `--keep-feed`, the longest holds."""

from collections.abc import Mapping

from verifier.ledger.contract import LedgerSettings
from verifier.ledger.heartbeat import Warnings

WISH_KEPT_MS = 3_600_000
"""How long a verifier's `--keep-feed` is honoured after it was last heard, so that it outlasts a restart."""

MOST_READERS = 32
"""One more takes the place of the named reader that has been silent for longest."""

_LISTEN_MS = 3_000
_FOR_EVER_MS = 2**52


class Retention:
    def __init__(self, settings: LedgerSettings, warnings: Warnings) -> None:
        self.own_s = settings.keep_feed_s
        self.keep_unread_ms = settings.keep_unread_s * 1000
        """Also how long a silent reader is waited for."""
        self.keep_ms = _FOR_EVER_MS
        self._warnings = warnings
        self._began_ms: int | None = None

    def hear(self, wishes: Mapping[int, int], now_ms: int) -> None:
        """Take each `--keep-feed` in the ledger, with the ledger's time when a verifier last asked for it.

        One that is not asked for again soon after this worker began was an earlier run's, and is ignored.
        """
        if self._began_ms is None:
            self._began_ms = now_ms
        rivals = {keep_s for keep_s, at_ms in wishes.items() if at_ms > self._began_ms} - {self.own_s}
        honoured = wishes.keys() if now_ms < self._began_ms + _LISTEN_MS else rivals
        self.keep_ms = max([self.own_s, *honoured]) * 1000
        for keep_s in rivals:
            self._warnings.once(
                f"This verifier has --keep-feed {self.own_s}, and another on the same ledger has {keep_s}. "
                "The feed is kept for the longer. Give them all the same."
            )
