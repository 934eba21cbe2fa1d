"""What a live handler finds on `request.app`."""

from aiohttp import web

from leaderboard.live.errands import Errands
from leaderboard.live.lobby import Lobby
from leaderboard.live.referee import Referee
from leaderboard.live.registry import MatchRegistry
from leaderboard.web.rate_limit import RateLimiter

REGISTRY = web.AppKey("live registry", MatchRegistry)
ERRANDS = web.AppKey("live errands", Errands)
REFEREE = web.AppKey("live referee", Referee)
LOBBY = web.AppKey("live lobby", Lobby)
MESSAGE_LIMITER = web.AppKey("live message limiter", RateLimiter)
