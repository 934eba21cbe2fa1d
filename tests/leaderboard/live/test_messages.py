import json
from contextlib import suppress

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from leaderboard.live.connection import decode
from leaderboard.live.refusal import Refused

VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(st.characters()),
    lambda inner: st.lists(inner) | st.dictionaries(st.text(), inner),
    max_leaves=8,
)
FIELDS = st.sampled_from(["pass_key", "movable", "index", "path", "signature"])
MESSAGES = st.builds(
    lambda kind, fields: json.dumps({"type": kind, **fields}).encode(),
    st.sampled_from(["hello", "ready", "decline", "move", "sign", "ping"]),
    st.dictionaries(FIELDS, VALUES, max_size=2),
)


@given(st.binary() | MESSAGES)
def test_any_bytes_are_refused_or_give_a_message_that_can_be_stored_and_read_again(data):
    with suppress(Refused):
        message = decode(data)
        assert decode(msgspec.json.encode(message)) == message
