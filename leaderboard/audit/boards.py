"""Which boards a site must have, and how each is read."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice, product
from typing import Any

import msgspec

from leaderboard.audit.scratch import Scratch
from leaderboard.audit.standings import Standings, board_row
from leaderboard.audit.tables import MAX_PAGE_BYTES, Page, Row
from leaderboard.audit.visitor import Visitor
from leaderboard.boards import overall, pages
from leaderboard.boards.board import Board
from leaderboard.boards.standings import boards_of
from leaderboard.catalog import Game
from leaderboard.log import leaves

MAX_UNPLAYED_SETUPS = 64


class _Served(pages.Page):
    filling: bool = False


@dataclass(frozen=True)
class BoardTable:
    standings: Standings
    board: Board
    path: str
    choice: Mapping[str, str] = field(default_factory=dict)
    reviewed: bool = False
    parts: Sequence[Board] = ()

    @property
    def page_rows(self) -> int:
        return Standings.page_rows

    @property
    def title(self) -> str:
        query = "&".join(f"{name}={word}" for name, word in self._query().items())
        return f"The board /{self.path}{'?' if query else ''}{query}"

    async def served(self, visitor: Visitor, number: int) -> Page:
        return await read_board(visitor, self.path, self._query(), number)

    def due(self, number: int) -> Page:
        return self.standings.page(self.board, self.reviewed, number, self.parts)

    def _query(self) -> dict[str, str]:
        return {**self.choice, **({"_reviewed": "1"} if self.reviewed else {})}


class GameBoards:
    """The ordinary boards: one for each game, setup and period."""

    def __init__(self, scratch: Scratch, standings: Standings, games: Mapping[str, Game]) -> None:
        self._scratch, self._standings, self._games = scratch, standings, games
        scratch.create("CREATE TABLE boards (name TEXT UNIQUE, game TEXT, period TEXT, choice BLOB)")

    def enter(self, position: int, leaf: leaves.Accept, fields: Mapping[str, Any]) -> None:
        if leaf.context is None and (game := self._games.get(leaf.game)):
            for board in self._note(game, fields, leaf.accepted_at):
                self._standings.enter(board, position, leaf)

    def tables(self, game: Game, now_ms: int, rooms: Iterable[str]) -> Iterator[BoardTable]:
        """Those that the log has entries for, and those of the present that this visitor can open."""
        for room in rooms if game.has_rooms else ():
            self._note(game, {"room": room}, now_ms)
        for words in islice(product(*game.options.values()), MAX_UNPLAYED_SETUPS):
            self._note(game, dict(zip(game.options, words, strict=True)), now_ms)
        found = self._scratch.walk(
            "SELECT rowid, period, choice FROM boards WHERE rowid > ?1 AND game = ?2", 0, game.name
        )
        seen: set[Board] = set()
        for _, period, text in found:
            choice = msgspec.json.decode(text)
            board = Board(game.name, game.setup_of(choice), game.best, period)
            if game.overall and period == "all":
                yield from self._overall(game, game.overall, choice, seen)
            for reviewed in (False, True):
                yield BoardTable(
                    self._standings, board, f"api/games/{game.name}/boards/{period}", choice, reviewed
                )
                if game.built_in and period == "all":
                    short_path = f"api/{game.slug}/boards/{board.setup}"
                    yield BoardTable(self._standings, board, short_path, {}, reviewed)

    def _overall(
        self, game: Game, option: str, choice: dict[str, str], seen: set[Board]
    ) -> Iterator[BoardTable]:
        if (table := overall.table_of(game, choice)) not in seen:
            seen.add(table)
            parts = [
                Board(game.name, game.setup_of(choice | {option: word}), game.best)
                for word in game.options[option]
            ]
            others = {name: word for name, word in choice.items() if name != option}
            for reviewed in (False, True):
                yield BoardTable(
                    self._standings, table, f"api/games/{game.name}/overall", others, reviewed, parts
                )

    def _note(self, game: Game, fields: Mapping[str, Any], at_ms: int) -> list[Board]:
        choice = {name: str(fields[name]) for name in game.choice_names if fields.get(name) is not None}
        boards = [each.board(game.setup_of(choice), at_ms) for each in boards_of(game).values()]
        for board in boards:
            row = board.name, game.name, board.period, msgspec.json.encode(choice)
            self._scratch.run("INSERT OR IGNORE INTO boards VALUES (?, ?, ?, ?)", *row)
        return boards


async def read_board(visitor: Visitor, path: str, query: Mapping[str, str], number: int) -> Page:
    paging = {"_size": Standings.page_rows, "_page": number}
    page = await visitor.read(path, _Served, {**query, **paging}, MAX_PAGE_BYTES)
    return Page(page.total, [*map(_served_row, page.rows)], page.filling)


def _served_row(row: pages.Row) -> Row:
    figures = overall.Figures(row.score, row.stats, row.boards)
    return board_row(row.rank, row.player.wallet, figures, row.ticket_id, row.accepted_at, row.reviewed)
