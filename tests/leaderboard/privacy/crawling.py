"""All that a stranger can read of a site, and all that its database holds, in any route or table."""

import re
from itertools import product

from sqlalchemy import MetaData, select

from leaderboard.schema import SCHEMA
from tests.leaderboard.log.reading import raw_leaves

WORDS = {
    "slug": ["noku"],
    "version": ["1"],
    "period": ["all", "week", "day"],
    "board": ["easy", "normal", "hard"],
    "which": ["open", "past"],
}


async def crawl(site, names, first_leaf=0):
    """The answer of every GET route, by its address. Any other part of a path is tried with `names`."""
    leaves = await raw_leaves(site)
    answers = {f"leaf {index}": leaf.decode() for index, leaf in enumerate(leaves) if index >= first_leaf}
    words = WORDS | {"index": range(len(leaves))}
    for template in {route.resource.canonical for route in site.app.router.routes() if route.method == "GET"}:
        parts = re.findall(r"{(\w+)}", template)
        for values in product(*(words.get(part, names) for part in parts)):
            path = template.format_map(dict(zip(parts, values, strict=True)))
            async with site.http.get(path) as response:
                assert response.status < 500, path
                answers[path] = (await response.read()).decode(errors="replace")
    return answers


def holding(texts, *secrets):
    """The names of the texts that hold any of these."""
    return sorted(name for name, text in texts.items() if any(secret in text for secret in secrets))


def every_table(site):
    """Each as text, by its name."""
    with site.database.transaction(write=False) as db:
        (found := MetaData()).reflect(db)
        tables = {**found.tables, **{table.name: table for table in SCHEMA.tables}}  # Ours unpack.
        return {name: repr(db.execute(select(table)).all()) for name, table in tables.items()}
