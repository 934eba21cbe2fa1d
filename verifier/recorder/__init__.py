"""Puts an ordinary web page under the recorder. The site and the verifier both take its files from here."""

from verifier.recorder.frame import ALLOW, SANDBOX, frame_headers
from verifier.recorder.page import BadPage, Page, read_page

__all__ = ["ALLOW", "SANDBOX", "BadPage", "Page", "frame_headers", "read_page"]
