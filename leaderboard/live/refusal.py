"""Why the host will not do what a socket's message asks."""


class Refused(Exception):
    """`reason` is a code for programs, and `detail` a sentence that a page can show.

    After a `final` one there is no use in connecting again.
    """

    def __init__(self, reason: str, detail: str, *, rule: str | None = None, final: bool = False) -> None:
        super().__init__(detail)
        self.reason = reason
        self.detail = detail
        self.rule = rule
        self.final = final
