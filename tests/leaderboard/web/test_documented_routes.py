"""The manual's tables of the site's routes name only routes that exist."""

import re

import pytest
from aiohttp.test_utils import make_mocked_request

from tests.shipping.pages import PAGES, code

SAMPLES = {"{name}": "noku/1", "TICKET_ID": "0" * 32, "[.p/{width}]": ""}


@pytest.mark.databases("sqlite")
async def test_each_route_in_the_manual_is_served(site):
    text = "\n".join(each for page in PAGES for each in code(page))
    documented = set(re.findall(r"(?m)^GET (/(?:api|log)/[^?\s]+)", text))
    assert len(documented) > 25

    async def is_served(path):
        for name, sample in SAMPLES.items():
            path = path.replace(name, sample)
        found = await site.app.router.resolve(make_mocked_request("GET", re.sub(r"\{\w+\}", "000", path)))
        return found.http_exception is None

    assert [path for path in documented if not await is_served(path)] == []
    assert not await is_served("/api/games/{name}/nothing")
