class ManualClock:
    """A clock that moves only when a test moves it."""

    def __init__(self, now_ms=1_800_000_000_000):
        self.now_ms = now_ms

    def __call__(self):
        return self.now_ms

    def advance(self, ms):
        self.now_ms += ms
