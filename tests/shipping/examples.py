"""Runs a page's `sh` blocks as its reader would: in order, in one shell.

A `json` or `text` block straight after one must appear in its output, where white space is ignored and `…`
stands for anything. A block is left out if it starts with `make`, which test_make.py covers, or if the line
above it is `<!-- not run: WHY -->`.
"""

import re
from dataclasses import dataclass
from pathlib import Path

from tests.shipping.commands import PATIENCE_S, Background
from tests.shipping.pages import tokens

_ADDRESS = re.compile(r"(?<=://)[\w.:-]+|(?:127\.0\.0\.1|localhost):\d+")


@dataclass
class Example:
    section: str
    commands: str
    expected: str
    output_file: Path

    @property
    def output(self):
        return self.output_file.read_text() if self.output_file.exists() else ""


def read_examples(page, scratch, ports):
    """`ports` maps each port that the page names to the one to use."""
    found, section = [], ""
    for before, token, after in zip(tokens(page), tokens(page)[1:], [*tokens(page)[2:], None], strict=False):
        if before.type == "heading_open":
            section = token.content
        if token.info == "sh" and not (token.content.startswith("make") or "<!-- not run:" in before.content):
            expected = after.content if after and after.info in ("json", "text") else ""
            commands, expected = (_on_ports(text, ports) for text in (token.content, expected))
            _check_addresses(commands, ports)
            found.append(Example(section, commands, expected, scratch / f"line-{token.map[0] + 1}.txt"))
    return found


def in_order(examples):
    return "".join(f"{{\n{example.commands}}} >'{example.output_file}' 2>&1\n" for example in examples)


def run_examples(examples, cwd, script=None, **variables):
    with Background(
        "bash", "-euo", "pipefail", "-c", script or in_order(examples), cwd=cwd, **variables
    ) as shell:
        exit_code = shell.process.wait(PATIENCE_S)
    transcript = "\n".join(
        f"$ {each.commands}{each.output}" for each in examples if each.output_file.exists()
    )
    assert exit_code == 0, transcript
    for example in examples:
        assert appears(example.expected, example.output), f"Expected:\n{example.expected}\nin:\n{transcript}"


def appears(expected, output):
    parts = (re.escape(part) for part in "".join(expected.split()).split("…"))
    return bool(re.search(".*?".join(parts), "".join(output.split())))


def _on_ports(text, ports):
    for named, used in ports.items():
        text = re.sub(rf"(127\.0\.0\.1|localhost):{named}\b", f"127.0.0.1:{used}", text)
    return text


def _check_addresses(commands, ports):
    """An example must reach no server but the test's own."""
    ours = {f"127.0.0.1:{port}" for port in ports.values()}
    for line in commands.replace("\\\n", "").splitlines():
        if "--unix-socket" not in line:
            assert set(_ADDRESS.findall(line)) <= ours, line
        assert "verifier export" not in line or "--url" in line, f"Give --url in: {line}"
