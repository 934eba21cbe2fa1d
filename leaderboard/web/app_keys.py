"""What a handler finds on `request.app`."""

from aiohttp import web

from leaderboard.runtime.clock import Clock
from leaderboard.runtime.outages import Outages
from leaderboard.runtime.settings import Settings
from leaderboard.storage import Database
from verifier.client import VerifierClient

CLOCK: web.AppKey[Clock] = web.AppKey("clock")
STEADY_CLOCK: web.AppKey[Clock] = web.AppKey("steady clock")
SITE_CLOCK: web.AppKey[Clock] = web.AppKey("site clock")
OUTAGES = web.AppKey("outages", Outages)
SETTINGS = web.AppKey("settings", Settings)
VERIFIER = web.AppKey("verifier", VerifierClient)
DATABASE = web.AppKey("database", Database)
