import pytest

from rules import BadSetup
from rules.noku import NOKU

ROOM = "N1.DN.21i3v9.RnJpZGF5IGR1ZWw.avz"
IN_ROOM = {"level": "normal", "seed": 123456789, "room": ROOM}


@pytest.mark.parametrize(
    ("asked", "fresh_seed", "setup"),
    [
        ({"level": "Hard"}, 0, {"level": "hard", "seed": 0, "room": None}),
        ({"level": "easy", "seed": 2**32 - 1}, None, {"level": "easy", "seed": 2**32 - 1, "room": None}),
        ({"room": f"https://play.example/?room={ROOM}"}, 7, IN_ROOM),
        ({"room": ROOM, "level": "NORMAL"}, 7, IN_ROOM),
        (IN_ROOM, None, IN_ROOM),
    ],
)
def test_a_request_becomes_a_whole_setup(asked, fresh_seed, setup):
    assert NOKU.make_setup(asked, fresh_seed) == setup


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"seed": 7}, "Give a level (easy, normal or hard) or a room."),
        ({"level": "easy"}, "Give the round's seed with its level, or give a room."),
        ({"level": "brutal", "seed": 7}, "The level must be easy, normal or hard."),
        ({"level": "easy", "seed": -1}, "The seed must be a whole number from 0 to 4294967295."),
        ({"level": "easy", "seed": 2**32}, "The seed must be a whole number from 0 to 4294967295."),
        ({"room": ""}, "The room holds no whole room code. One looks like N1.DE.0.xkr."),
        (
            IN_ROOM | {"level": "easy"},
            "The level contradicts the room, whose level is normal. Leave the level out.",
        ),
        (
            IN_ROOM | {"seed": 0},
            "The seed contradicts the room, whose seed is 123456789. Leave the seed out.",
        ),
    ],
)
def test_a_setup_that_cannot_be_played_names_its_field(asked, message):
    with pytest.raises(BadSetup) as caught:
        NOKU.make_setup(asked, None)
    assert str(caught.value) == message


def test_a_replay_with_half_a_setup_says_where_to_get_a_whole_one():
    with pytest.raises(AssertionError, match=r"^a setup comes from make_setup$"):
        NOKU.replay({"level": "easy", "seed": None}, [])


def test_the_seed_is_drawn_and_the_room_is_cosmetic():
    assert [field.name for field in NOKU.setup_fields if field.drawn] == ["seed"]
    assert [field.name for field in NOKU.setup_fields if field.cosmetic] == ["room"]
