"""The tree, tiles, notes and leaves, with no database."""

from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from leaderboard.log import leaves, merkle, notes, tiles
from leaderboard.log.aliases import alias_of
from tests.leaderboard.log.reading import plain_root

SEED = bytes(range(32))
KEY = notes.key_of("example.com/log", SEED)
CHECKPOINT = notes.Checkpoint("example.com/log", 7, bytes(32))
NOTE = notes.sign_checkpoint(CHECKPOINT, KEY.name, SEED)
PROOF = notes.Proof(b"leaf", 3, [bytes(32)] * 3, NOTE)


@pytest.mark.parametrize("size", range(1, 20))
def test_each_leaf_has_a_path_that_holds_for_it_alone(size):
    data = [b"%d" % number for number in range(size)]
    root = plain_root(data)

    def subtrees(height, number):
        return plain_root(data[number << height : number + 1 << height])

    assert merkle.root_of(list(map(merkle.leaf_hash, data))) == merkle.root_at(subtrees, size) == root
    for index in range(size):
        path = merkle.inclusion_path(subtrees, index, size)
        holds = [at for at in range(-1, size + 1) if merkle.includes(root, size, at, data[index], path)]
        assert holds == [index]
        assert not merkle.includes(root, size, index, b"another", path)
        assert not merkle.includes(root, size, index, data[index], [*path, root])


@pytest.mark.parametrize(
    ("tile", "path"),
    [
        (tiles.Tile(0, 1234067), "tile/0/x001/x234/067"),
        (tiles.tile_at(0, 273, 70_000), "tile/0/273.p/112"),
        (tiles.tile_at(1, 1, 70_000), "tile/1/001.p/17"),
        (tiles.tile_at(2, 0, 70_000), "tile/2/000.p/1"),
        (tiles.tile_at(None, 0, 70_000), "tile/entries/000"),
    ],
)
def test_a_tile_has_the_path_that_the_specification_gives(tile, path):
    assert (tile.path, tiles.read_path(path)) == (path, tile)


@pytest.mark.parametrize("name", ["00/000", "0/0", "0/x000/001", "0/000.p/0", "0/000.p/256", "0/000.p/01"])
def test_another_spelling_names_no_tile(name):
    assert tiles.read_path(f"tile/{name}") is None


def test_a_note_opens_with_its_own_key_alone_whoever_else_has_signed():
    witnessed = NOTE + notes.sign_checkpoint(CHECKPOINT, "witness", bytes(32)).rpartition("\n\n")[2]
    assert notes.open_checkpoint(witnessed, notes.read_key(KEY.text + "\n")) == CHECKPOINT
    with pytest.raises(notes.BadNote, match="false"):
        notes.open_checkpoint(NOTE.replace("\n7\n", "\n8\n"), KEY)
    with pytest.raises(notes.BadNote, match="no signature"):
        notes.open_checkpoint(NOTE, notes.key_of(KEY.name, bytes(32)))


@pytest.mark.parametrize("text", [NOTE, PROOF.text], ids=["checkpoint", "proof"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_saved_checkpoint_is_read_as_windows_leaves_it(text, encoding):
    assert notes.saved_checkpoint((text.replace("\n", " \r\n") + "\r\n").encode(encoding)) == NOTE


def test_a_checkpoint_in_another_encoding_is_named():
    with pytest.raises(notes.BadNote, match="UTF-8"):
        notes.saved_checkpoint(NOTE.encode("cp1252"))


@given(st.data(), st.binary(max_size=8))
def test_a_damaged_text_is_refused_or_says_what_was_signed(data, junk):
    def damaged(whole):
        start = data.draw(st.integers(0, len(whole)))
        return whole[:start] + junk + whole[start + data.draw(st.integers(0, 8)) :]

    with suppress(notes.BadNote):
        assert notes.open_checkpoint(notes.saved_checkpoint(damaged(PROOF.text.encode())), KEY) == CHECKPOINT
    with suppress(notes.BadNote):
        assert notes.read_key(damaged(KEY.text.encode()).decode(errors="replace")) == KEY
    with suppress(leaves.UnreadableLeaf):
        leaves.decode(damaged(leaves.encode(leaves.Review(action="hide", subject="s", at=1))))
    with suppress(ValueError):
        bundle = damaged(tiles.bundle([b"one", b"", b"three"]))
        assert tiles.bundle(tiles.split_bundle(bundle)) == bundle


def test_a_leaf_of_format_1_is_read_and_a_later_one_refused():
    written = b'{"kind":"review","format":1,"action":"hide","subject":"s","at":5}'
    assert leaves.decode(written) == leaves.Review(format=1, action="hide", subject="s", at=5)
    with pytest.raises(leaves.UnreadableLeaf):
        leaves.decode(written.replace(b":1,", b":3,"))


def test_a_salt_cannot_take_in_a_part_of_the_name():
    with pytest.raises(ValueError, match="16 bytes"):
        alias_of("ser:kim", "00" * 16 + b"u".hex())
