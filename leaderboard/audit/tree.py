"""Reads a site's log, and gives out only the leaves that a signed checkpoint has been seen to cover."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

import msgspec

from leaderboard.accepts.records import LAST_MS, MAX_SCORE
from leaderboard.audit.report import Report
from leaderboard.audit.scratch import Scratch
from leaderboard.audit.visitor import BadAnswer, CannotAudit, Missing, Visitor
from leaderboard.log import leaves, merkle, notes, tiles
from leaderboard.log.aliases import PUBLIC_SALT, alias_of, is_wallet

_MAX_BUNDLE_BYTES = tiles.WIDTH * (2 + tiles.MAX_LEAF_BYTES)
_PLAYER_FIELDS = ("player", "opponent", "subject", "maker", "first", "second")


class Tree:
    """Its methods raise `BadAnswer` where the log is not sound, since nothing can then be held to it."""

    def __init__(self, visitor: Visitor, scratch: Scratch, report: Report) -> None:
        self._visitor, self._scratch, self._report = visitor, scratch, report
        self._tree = merkle.GrowingTree()
        self._open_tiles: defaultdict[int, list[bytes]] = defaultdict(list)
        """For each level, the hashes of its tile that is not yet full."""
        self._key: notes.Key | None = None
        self._saved: notes.Checkpoint | None = None
        self._root_at_saved_size = merkle.EMPTY_ROOT
        scratch.create("CREATE TABLE leaves (position INTEGER PRIMARY KEY, leaf BLOB)")

    @property
    def size(self) -> int:
        return self._tree.size

    async def open(self, since: str | None) -> None:
        """Read the log as it is now, and hold it to a saved checkpoint."""
        try:
            self._key = notes.read_key(await self._text("key"))
        except (BadAnswer, notes.BadNote) as error:
            if since is None:
                raise CannotAudit(
                    f"There is no leaderboard's log at {self._visitor.site}. {error}"
                ) from error
            raise BadAnswer(f"The site no longer gives its log's key. {error}") from error
        if since is not None:
            try:
                self._saved = notes.open_checkpoint(since, self._key)
            except notes.BadNote as error:
                self._report.fault(
                    f"The saved checkpoint is not of this log: the site has replaced its log, or the file is "
                    f"damaged or another site's. {error}"
                )
        checkpoint = await self.grow()
        if self._saved:
            self._compare_with_saved(self._saved, checkpoint)

    def pinned_rules(self) -> Iterator[leaves.Rules]:
        query = """SELECT position FROM leaves WHERE position > ?1 AND instr(leaf, CAST('"rules"' AS BLOB))"""
        for (position,) in self._scratch.walk(query, -1):
            if isinstance(leaf := self.leaf(position), leaves.Rules):
                yield leaf

    async def grow(self) -> notes.Checkpoint:
        """Read on to the latest checkpoint, which covers all that the site has shown before it."""
        assert self._key
        note = await self._text("checkpoint")
        try:
            checkpoint = notes.open_checkpoint(note, self._key)
        except notes.BadNote as error:
            raise BadAnswer(f"The site's checkpoint is not sound. {error}") from error
        if checkpoint.size < self.size:
            raise BadAnswer(f"The log shrank from {self.size:,} leaves to {checkpoint.size:,} in this audit.")
        grows = checkpoint.size > self.size
        while self.size < checkpoint.size:
            await self._read_bundle(tiles.tile_at(None, self.size // tiles.WIDTH, checkpoint.size))
            self._report.progress("Leaves read", self.size, checkpoint.size)
        if self._tree.root() != checkpoint.root:
            raise BadAnswer(f"The log's {self.size:,} leaves are not those that its checkpoint signs.")
        for level, hashes in self._open_tiles.items():
            if grows and hashes:
                await self._check_tile(level, hashes)
        self._report.checkpoint = note
        self._report.counts["leaves"] = self.size
        return checkpoint

    def leaf(self, position: int) -> leaves.Leaf:
        return read_leaf(
            position, self._scratch.value("SELECT leaf FROM leaves WHERE position = ?", position)
        )

    async def _text(self, name: str) -> str:
        return (await self._visitor.get(f"log/{name}", None, notes.MAX_NOTE_BYTES)).decode(errors="replace")

    async def _read_bundle(self, tile: tiles.Tile) -> None:
        try:
            found = tiles.split_bundle(await self._visitor.get(f"log/{tile.path}", None, _MAX_BUNDLE_BYTES))
        except ValueError as error:
            raise BadAnswer(f"/log/{tile.path} cannot be read. {error}") from error
        if len(found) != tile.width:
            raise BadAnswer(f"/log/{tile.path} holds {len(found):,} leaves, and should hold {tile.width}.")
        for leaf in found[self.size % tiles.WIDTH :]:
            self._scratch.run("INSERT INTO leaves VALUES (?, ?)", self.size, leaf)
            self._tree.add(node := merkle.leaf_hash(leaf))
            if self._saved and self._saved.size == self.size:
                self._root_at_saved_size = self._tree.root()
            await self._add_to_tile(0, node)

    async def _add_to_tile(self, level: int, node: bytes) -> None:
        hashes = self._open_tiles[level]
        hashes.append(node)
        if len(hashes) == tiles.WIDTH:
            await self._check_tile(level, hashes)
            await self._add_to_tile(level + 1, merkle.root_of(hashes))
            hashes.clear()

    async def _check_tile(self, level: int, hashes: list[bytes]) -> None:
        """Browsers and other tools rely on the tiles, and never read all the leaves."""
        last = (self.size >> tiles.HEIGHT * level) - 1
        path = tiles.Tile(level, last // tiles.WIDTH, len(hashes)).path
        with suppress(Missing):
            if await self._visitor.get(f"log/{path}") == b"".join(hashes):
                return
        raise BadAnswer(f"/log/{path} does not hold the hashes of the log's leaves.")

    def _compare_with_saved(self, saved: notes.Checkpoint, now: notes.Checkpoint) -> None:
        if saved.size <= now.size and self._root_at_saved_size == saved.root:
            self._report.remarks.note(f"The log extends the saved checkpoint of {saved.size:,} leaves.")
            if saved.origin != now.origin:
                self._report.remarks.note(
                    "A backup has been restored since, which lost none of those leaves."
                )
            return
        how = f"it has only {now.size:,}" if now.size < saved.size else "it now begins with others"
        self._report.fault(
            f"The log's history was rewritten: the saved checkpoint signs {saved.size:,} leaves, and {how}."
            + (" The site says that this is a new log." if saved.origin != now.origin else "")
        )


def read_leaf(position: int, data: bytes) -> leaves.Leaf:
    """A leaf whose numbers can all be stored, ranked and shown as dates."""
    try:
        leaf = leaves.decode(data)
    except leaves.UnreadableLeaf as error:
        raise CannotAudit(f"Leaf {position} is damaged, or of a later release: {error}") from error
    for name, value in msgspec.structs.asdict(leaf).items():
        least, most = (0, LAST_MS) if name.rpartition("_")[2] == "at" else (-MAX_SCORE, MAX_SCORE)
        if isinstance(value, int) and not least <= value <= most:
            raise BadAnswer(f"Leaf {position} has an impossible `{name}`.")
    return leaf


def with_aliases(leaf: leaves.Leaf) -> leaves.Leaf:
    """A leaf of format 1 with its wallets as later leaves name them. It keeps its format."""

    def aliased(name: str | None) -> str | None:
        return alias_of(name, PUBLIC_SALT) if name and is_wallet(name) else name

    if leaf.format > 1:
        return leaf
    fields = msgspec.structs.asdict(leaf)
    changed: dict[str, object] = {name: aliased(fields[name]) for name in _PLAYER_FIELDS if name in fields}
    if "seeds" in fields:
        changed["seeds"] = [*map(aliased, fields["seeds"])]
    return msgspec.structs.replace(leaf, **changed)


def wallets_in(leaf: leaves.Leaf) -> list[str]:
    """Those that a leaf of format 1 holds as they are."""
    fields = msgspec.structs.asdict(leaf) if leaf.format == 1 else {}
    return [
        name
        for name in (*map(fields.get, _PLAYER_FIELDS), *fields.get("seeds", ()))
        if name and is_wallet(name)
    ]
