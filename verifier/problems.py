"""The two ways of saying no without a verdict."""


class Problem(Exception):
    """A request that gets no verdict. `detail` is a sentence that names the cause."""

    def __init__(self, status: int, detail: str) -> None:
        super().__init__(detail)
        self.status = status
        self.detail = detail


class CannotStart(Exception):
    """The verifier cannot run as it is set up. The message says what to change."""


def excerpt(text: str) -> str:
    """Quote a request's text in a sentence, without giving a long one back whole."""
    return ascii(text[:40]) + ("..." if len(text) > 40 else "")
