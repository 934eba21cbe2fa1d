"""No way of saving, quoting, annotating or misplacing a secret gives another one in silence."""

import base64
import hashlib
import json

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.support.processes import VerifierProcess
from tests.support.service import AUDIENCE, Api, verifier_in_loop
from tests.verifier.rounds import AMBER, assert_problem
from verifier.client import read_token
from verifier.crypto.keyring import kept_keys
from verifier.crypto.tickets import Ticket, Tickets
from verifier.protocol.problems import CannotStart
from verifier.runtime.secrets import read_keys, read_password, read_tokens, token_to_send

NEW, OLD = "Nw3_kq8Zr-5xTbV1yUcE7mHs0aLdPj9fGoIu2eRtW4c", "Od7-pQ2mXa_9vKcB4nYtE1sLz6hJw0rUfGi8eDoT3bM"
READERS = {"VERIFIER_KEYS": read_keys, "VERIFIER_TOKEN": read_tokens}
TITLE = "# ticket keys for the verifier: newest first"

ONE_SECRET = [
    "{secret}",
    " {secret}\r\n\r\n",
    TITLE + "\n{secret}",
    "#" * 40 + "\r{secret}\r#" + OLD,
    '["{secret}"]',
    "{secret},",
]
IN_DOUBT = {
    TITLE: "nothing but comments",
    f'"{NEW}"': "a quote",
    f"\u201c{NEW}\u201d": "a quote",
    f"export VERIFIER_KEYS={NEW}": "a space",
    f"key: {NEW}": "a name",
    f"Bearer {NEW}": "a space",
    f"{NEW} # newest, by far": "a note",
    f"//{OLD}\n{NEW}": "a note",
    f"{NEW}\u200b": "cannot be seen",
    "/run/secrets/verifier_ticket_keys_for_production": "path",
    "token.txt": "path",
    "C:\\Users\\operator\\Documents\\keys": "backslash",
    "${VERIFIER_SECRET_FROM_THE_DEPLOYMENT}": "placeholder",
    "$(cat /run/secrets/verifier/ticket-keys)": "placeholder",
    "<paste the output of verifier keygen here>": "placeholder",
    "op://production/verifier/ticket-keys/value": "reference",
    "undefined": "placeholder",
    f"VERIFIER_REDIS_PASSWORD={NEW}": "a name",
    f'"{NEW}': "a quote",
    f"{NEW} (newest)": "note",
    f"{NEW}#newest": "note",
    f"- {NEW}": "note",
    f"{NEW} {OLD}": "a note",
    f"{NEW};{OLD}": "a note",
    f"{NEW}\\n": "backslash",
    f"{NEW}\x1b[0m": "cannot be seen",
    f'["{NEW}\udcff"]': "not text",
    f'{{"value": "{NEW}"}}': "JSON",
    f"-----BEGIN OPENSSH PRIVATE KEY-----\n{NEW}": "ruled line",
    f"{'=' * 40}\n{NEW}": "ruled line",
    f"Ticket keys for the verifier: newest first\n{NEW}": "a note",
}


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("form", ONE_SECRET)
def test_a_secret_is_read_however_its_file_was_saved(tmp_path, name, form):
    text = form.format(secret=NEW, name=name)
    sources = [{name: text}]
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        (tmp_path / encoding).write_bytes(text.encode(encoding))
        sources.append({f"{name}_FILE": str(tmp_path / encoding)})
    for source in sources:
        assert READERS[name](source) == (NEW,)


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize(
    "text",
    [
        f"{NEW},{OLD}",
        f"{NEW}, {OLD}",
        f"# new\r\n{NEW}\r\n# old\r\n{OLD}",
        json.dumps([NEW, OLD], indent=2),
    ],
)
def test_two_secrets_keep_their_order(name, text):
    assert READERS[name]({name: text}) == (NEW, OLD)


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize("text", IN_DOUBT, ids=ascii)
def test_a_secret_that_is_in_doubt_stops_the_start_and_is_not_shown(name, text):
    with pytest.raises(CannotStart, match=IN_DOUBT[text]) as refusal:
        READERS[name]({name: text})
    assert NEW not in str(refusal.value)


def test_a_key_that_is_commented_out_is_no_key():
    with pytest.raises(CannotStart, match="nothing but comments"):
        read_keys({"VERIFIER_KEYS": f"#{OLD}"})


@pytest.mark.parametrize("name", READERS)
@given(
    st.binary(min_size=32, max_size=66),
    st.sampled_from([base64.b64encode, base64.urlsafe_b64encode, base64.b32encode, base64.b16encode]),
)
def test_random_bytes_in_any_spelling_are_taken_whole(name, data, spell):
    secret = spell(hashlib.shake_128(data).digest(len(data))).decode()
    assume(not secret.startswith("//"))  # which is refused as a comment
    assert READERS[name]({name: secret}) == (secret,)


@pytest.mark.parametrize("name", READERS)
@pytest.mark.parametrize(
    "secret",
    [
        "x9!kD$2^mQ&7(zL)p@4vBn8*Tw%e1=Rc",
        f"/{'Ab1/' * 10}ZZZ",
        f"a.{NEW}.b",
    ],
)
def test_an_unusual_secret_is_taken_whole(name, secret):
    assert READERS[name]({name: secret}) == (secret,)


@pytest.mark.parametrize("name", READERS)
def test_a_json_list_is_taken_exactly(name):
    assert READERS[name]({name: json.dumps([f"#{NEW}'", "old"])}) == (f"#{NEW}'", "old")


def test_the_keys_of_a_data_folder_can_be_named_as_they_are():
    assert read_keys({"VERIFIER_KEYS": json.dumps({"format": 1, "keys": [NEW]})})[0] == NEW


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_the_keys_of_a_data_folder_may_have_been_saved_by_an_editor(tmp_path, encoding):
    (tmp_path / "keys.json").write_bytes(json.dumps({"format": 1, "keys": [NEW]}, indent=2).encode(encoding))
    assert kept_keys(tmp_path) == (NEW,)


@pytest.mark.parametrize("text", ["a,b", f"{NEW},x", f"production\n{NEW}", f"{NEW}!,{OLD}"])
def test_a_title_or_a_piece_of_a_password_is_no_token(text):
    with pytest.raises(CannotStart, match="several tokens"):
        read_tokens({"VERIFIER_TOKEN": text})


@pytest.mark.parametrize("password", ["#p, w0rd", '"hunter2"', "hunter2 # Redis"])
def test_a_password_is_used_as_written(password):
    assert read_password({"VERIFIER_REDIS_PASSWORD": password}) == password


def test_a_password_is_one_line_beside_its_comments():
    assert read_password({"VERIFIER_REDIS_PASSWORD": "# Redis\r\nhunter2\r\n"}) == "hunter2"
    with pytest.raises(CannotStart, match="one line"):
        read_password({"VERIFIER_REDIS_PASSWORD": "Redis\nhunter2"})


@pytest.mark.parametrize("read", [read_keys, read_tokens, read_password])
def test_a_secret_in_the_wrong_place_stops_the_start(tmp_path, read):
    def refusal(**values):
        names = ("VERIFIER_KEYS", "VERIFIER_TOKEN", "VERIFIER_REDIS_PASSWORD")
        with pytest.raises(CannotStart) as refused:
            read(
                {name + suffix.rstrip("_"): str(value) for name in names for suffix, value in values.items()}
            )
        return str(refused.value)

    path = tmp_path / "secret"
    assert "cannot be read" in refusal(_FILE=path)
    assert "Is a directory" in refusal(_FILE=tmp_path)
    assert "Keep one" in refusal(_FILE=path, _=NEW)
    assert "nothing reads it" in refusal(_PATH=path)
    assert NEW not in refusal(_FILE=NEW)
    for data, words in [
        (b"\xef\xbb\xbf\n", "empty"),
        (b"\x9c\xfe\x81", "not text"),
        (b"x" * 99_999, "too large"),
    ]:
        path.write_bytes(data)
        assert words in refusal(_FILE=path)


def test_a_misspelt_name_does_not_leave_the_verifier_to_make_a_key():
    with pytest.raises(CannotStart, match="VERIFIER_KEY is set"):
        read_keys({"VERIFIER_KEY": NEW})


def test_a_ticket_that_was_signed_under_a_key_in_quotes_holds_once_that_key_is_listed():
    ticket = Tickets([f'"{NEW}"'], AUDIENCE).write(Ticket("a", "g/1", "w", None, {}, 1, 2))
    assert Tickets(read_keys({"VERIFIER_KEYS": json.dumps([NEW, f'"{NEW}"'])}), AUDIENCE).read(ticket)


async def status_with(url, token):
    async with Api(url, token) as api:
        return (await api.send("GET", "/v1/games")).status


async def test_a_verifier_takes_two_tokens_and_signs_with_the_key_below_a_comment(tmp_path):
    keys = f"{TITLE}\n{NEW[::-1]}\n"
    with VerifierProcess(tmp_path, VERIFIER_KEYS=keys, VERIFIER_TOKEN=f"{OLD},{NEW}") as verifier:
        tokens = [OLD, NEW, f'"{NEW}"', f"{OLD},{NEW}", NEW[:-1], ""]
        assert [await status_with(verifier.url, token) for token in tokens] == [200] * 2 + [401] * 4
        async with Api(verifier.url, NEW) as api:
            issued = await api.post(
                "/v1/tickets", {"game": "noku/1", "wallet": AMBER.address, "level": "easy"}
            )
    assert Tickets([NEW[::-1]], AUDIENCE).read(issued["ticket"])


async def test_a_401_says_what_is_wrong_with_the_header(tmp_path, clock):
    async with verifier_in_loop(tmp_path, clock, token=NEW) as api:
        for header, words in [
            (NEW, "start with"),
            ("Bearer x", "wrong"),
        ]:
            assert_problem(await api.send("GET", "/v1/games", headers={"Authorization": header}), 401, words)


@pytest.mark.parametrize(
    ("text", "sent"),
    [(f"{TITLE}\n{NEW}\n{OLD}", NEW), (f"{NEW},{OLD}", NEW), ("", None)],
)
def test_a_host_sends_the_first_token(text, sent):
    assert token_to_send({"VERIFIER_TOKEN": text}) == sent


def test_the_client_reads_the_token_or_says_why_not(monkeypatch):
    monkeypatch.setenv("VERIFIER_TOKEN", f"{NEW}\r\n")
    assert read_token() == NEW
    monkeypatch.setenv("VERIFIER_TOKEN", "${TOKEN}")
    with pytest.raises(ValueError, match="placeholder"):
        read_token()
