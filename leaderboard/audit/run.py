"""An audit from its start to its end."""

import asyncio
import sqlite3
import tempfile
from collections.abc import AsyncIterator, Iterable
from pathlib import Path

from yarl import URL

from leaderboard.accepts.access import Access
from leaderboard.audit import listings
from leaderboard.audit.comparing import Comparison
from leaderboard.audit.follower import Follower
from leaderboard.audit.gaps import report_gaps
from leaderboard.audit.report import Report, TooManyFaults
from leaderboard.audit.rules import SiteRules
from leaderboard.audit.scratch import Scratch, scratch_file
from leaderboard.audit.tables import Table
from leaderboard.audit.tree import Tree
from leaderboard.audit.visitor import BadAnswer, CannotAudit, Pause, Visitor, visit
from leaderboard.catalog import Catalog, Game
from verifier.files import scratch_folder
from verifier.offline import RecordChecker


class Audit:
    def __init__(
        self,
        checker: RecordChecker,
        catalog: Catalog,
        report: Report,
        pause: Pause = asyncio.sleep,
        access: Access | None = None,
    ) -> None:
        """`access` holds the rooms and the unlisted events to check too."""
        self._access = access or Access()
        self._checker, self._catalog, self._report, self._pause = checker, catalog, report, pause

    async def run(self, site: URL, since: str | None) -> None:
        """All that it finds, and whatever cuts it short, goes to the report."""
        report = self._report
        try:
            with scratch_file() as scratch, scratch_folder(Path(tempfile.gettempdir())) as folder:
                async with visit(site, self._pause) as visitor:
                    await self._check(visitor, scratch, folder, since)
        except BadAnswer as error:
            report.faults += 1
            report.on_fault(str(error))
            report.stopped = "It cannot go on past the last fault."
        except TooManyFaults:
            report.stopped = f"It has found {report.faults} faults."
        except CannotAudit as error:
            report.stopped = str(error)
        except (sqlite3.OperationalError, OSError) as error:
            report.stopped = f"Its temporary file failed: {error}. TMPDIR names the folder for it."

    async def _check(self, visitor: Visitor, scratch: Scratch, folder: Path, since: str | None) -> None:
        tree = Tree(visitor, scratch, self._report)
        await tree.open(since)
        await SiteRules(visitor, self._checker, self._catalog, self._report).fetch(
            tree.pinned_rules(), folder
        )
        log = Follower(visitor, tree, scratch, self._report, self._checker, self._catalog, self._access)
        await log.catch_up()
        await log.ask_for_withheld_records()

        comparison = Comparison(visitor, log, self._report, self._pause)
        async for tables in self._tables(visitor, log):
            for table in tables:
                await comparison.compare(table)
        await comparison.settle()

        await log.ask_for_withheld_records()
        log.events.check_tries(self._report)
        log.tournaments.check_results()
        await report_gaps(visitor, self._report)
        for event_id in log.events.given_but_unknown():
            self._report.unchecked.note(f"The log has no event with the id {event_id}.")
        for room in self._access.rooms:
            self._report.remarks.note(f"Entries in the room {room}: {log.entries_by_room[room]:,}.")
        self._report.counts.update(
            {
                "withheld": log.count_withheld(),
                "in rooms": log.count_withheld("room"),
                "erased players": log.history.count_erased(),
                "erased matches": log.history.count_erased_matches(),
                "hidden": log.history.count_hidden(),
                "copies of unseen rounds": log.standings.count_copies_of_unseen_rounds(),
                "unlisted events": log.events.count_unlisted(),
            }
        )

    async def _tables(self, visitor: Visitor, log: Follower) -> AsyncIterator[Iterable[Table]]:
        """First those that the log has, and then those that only the site's lists name."""
        today, compared = await listings.today(visitor), await self._games_to_compare(visitor, log)
        games = [game for game in compared if game.players == 1]
        for game in games:
            yield log.boards.tables(game, today.now, self._access.rooms)
        yield [log.ladders.tables[game.name] for game in compared if game.players == 2]
        yield log.events.tables()
        yield log.tournaments.tables()
        for event in today.dailies[: len(self._catalog.solo)]:
            yield log.events.table_if_unlogged(event)
        past_days = (f"api/games/{game.name}/dailies" for game in games)
        for path in ("api/events/open", "api/events/past", *past_days):
            async for event in listings.entries_of(visitor, path, log.events.count()):
                yield log.events.table_if_unlogged(event)
        for path in ("api/tournaments/open", "api/tournaments/past"):
            async for tournament in listings.entries_of(visitor, path, log.tournaments.count()):
                yield log.tournaments.table_if_unlogged(tournament)

    async def _games_to_compare(self, visitor: Visitor, log: Follower) -> list[Game]:
        """Those built in, and each other that the site serves by the rules that are here."""
        ours, built_in = self._catalog.games, self._catalog.built_in
        served = {game.name: game for game in await listings.games(visitor)}
        for name, listed in served.items():
            if name not in built_in and not _is_the_same(listed, ours.get(name)):
                self._report.missing_rules.note(name)
                log.history.lacks_rules(name)
        for name in ours.keys() - served.keys() - built_in.keys():
            self._report.remarks.note(f"The site does not serve {name}, so it has no board to compare.")
        offered = (game for name, game in ours.items() if name in served or name in built_in)
        return [game for game in offered if log.history.has_rules(game.name)]


def _is_the_same(listed: listings.Game, ours: Game | None) -> bool:
    options = ours and {name: list(words) for name, words in ours.options.items()}
    return ours is not None and (listed.best, listed.options) == (ours.best, options)
