"""What a Beads handler finds on `request.app`."""

from aiohttp import web

from leaderboard.beads.hall import Hall
from leaderboard.beads.lobby import Lobby
from leaderboard.beads.passes import Challenges
from leaderboard.rate_limit import RateLimiter

CHALLENGES = web.AppKey("beads challenges", Challenges)
HALL = web.AppKey("beads hall", Hall)
LOBBY = web.AppKey("beads lobby", Lobby)
MESSAGE_LIMITER = web.AppKey("beads message limiter", RateLimiter)
