"""Writes the manual's tables of commands, routes, metrics and SDK calls. Run it after `make jstools`.

Each stands between `<!-- generated: KIND [ARGUMENT] -->` and `<!-- end -->` in a page of docs/.
"""

import ast
import json
import re
import subprocess
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import click

import leaderboard.cli
import verifier.cli
from verifier.http.routes import ROUTES

ROOT = Path(__file__).parents[1]
BLOCK = re.compile(r"(<!-- generated: (\w+) ?(.*) -->\n)(?s:.*?)(<!-- end -->)")
METRIC_NAME = re.compile(r"(verifier|leaderboard)_[a-z_]+")
STORAGE_FLAGS = ("--data", "--database", "--redis", "--games")
"""Many commands take these, so only `serve` describes them."""


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [[" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in (head, *rows)]
    lines.insert(1, ["---"] * len(head))
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


def code(names: Iterable[object]) -> str:
    return ", ".join(f"`{name}`" for name in names)


def commands() -> str:
    programs = {"verifier": verifier.cli.main, "leaderboard": leaderboard.cli.main}
    return "\n".join(
        f"## {program} {name}\n\n{describe(command)}"
        for program, group in programs.items()
        for name, command in members(group)
    )


def members(group: click.Group) -> Iterator[tuple[str, click.Command]]:
    context = click.Context(group)
    for name in sorted(group.list_commands(context), key=lambda name: name != "serve"):
        if command := group.get_command(context, name):
            yield name, command


def options(command: click.Command) -> list[click.Option]:
    return [each for each in command.params if isinstance(each, click.Option)]


def describe(command: click.Command) -> str:
    if isinstance(command, click.Group):
        rows = [
            (code([name + arguments(each)]), summary(each), ", ".join(map(usage, own_options(each))))
            for name, each in members(command)
        ]
        return table(("Command", "What it does", "Flags"), rows)
    if command.name == "serve":
        rows = [(usage(flag), variables(flag), default(flag), flag.help or "") for flag in options(command)]
        return table(("Flag", "Variable", "Default", "Meaning"), rows)
    paragraphs = [" ".join(each.split()) for each in (command.help or "").split("\n\n")]
    flags = [f"- {usage(flag)}: {flag.help}\n" for flag in own_options(command)]
    if shared := [flag.opts[0] for flag in options(command) if flag.opts[0] in STORAGE_FLAGS]:
        flags.append(f"- {code(shared)}: as for `serve`.\n")
    return " ".join(paragraphs) + "\n" + "\n" * bool(flags) + "".join(flags)


def own_options(command: click.Command) -> list[click.Option]:
    return [flag for flag in options(command) if flag.opts[0] not in STORAGE_FLAGS]


def usage(flag: click.Option) -> str:
    return code(f"{name} {flag.metavar or ''}".strip() for name in flag.opts + flag.secondary_opts)


def arguments(command: click.Command) -> str:
    return "".join(
        f" {each.human_readable_name}" for each in command.params if isinstance(each, click.Argument)
    )


def summary(command: click.Command) -> str:
    return (command.help or "").split("\n\n")[0]


def variables(flag: click.Option) -> str:
    return code([flag.envvar] if isinstance(flag.envvar, str) else flag.envvar or [])


def default(flag: click.Option) -> str:
    values = flag.default if isinstance(flag.default, tuple) else [flag.default]
    return code(each for each in values if isinstance(each, str | int | Path) and each)


def routes(_program: str) -> str:
    return table(
        ("Route", "What it does"),
        ((code([f"{each.methods[0]} {each.path}"]), each.summary) for each in ROUTES),
    )


def metrics() -> str:
    """They are read from the source, since a running program shows no labels for a series it has not used."""
    files = sorted(file for package in ("verifier", "leaderboard") for file in (ROOT / package).rglob("*.py"))
    sources = [text for file in files if "prometheus_client" in (text := file.read_text("utf-8"))]
    calls = [node for text in sources for node in ast.walk(ast.parse(text)) if isinstance(node, ast.Call)]
    return table(("Metric", "Labels", "Meaning"), sorted(filter(None, map(declared_metric, calls))))


def declared_metric(call: ast.Call) -> tuple[str, str, str] | None:
    given = [*call.args, *(keyword.value for keyword in call.keywords if keyword.arg == "labels")]
    texts = [each.value for each in given if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    if len(texts) != 2 or not METRIC_NAME.fullmatch(texts[0]):
        return None
    name, meaning = texts
    if "Counter" in ast.unparse(call.func):
        name = name.removesuffix("_total") + "_total"
    labels = next((ast.literal_eval(each) for each in given if isinstance(each, ast.Tuple | ast.List)), ())
    return code([name]), code(labels), meaning


@cache
def declarations() -> dict[str, list[tuple[str, str]]]:
    files = [ROOT / "leaderboard/static/sdk" / name for name in ("index.d.ts", "live/matches.d.ts")]
    return json.loads(subprocess.check_output(["node", ROOT / "scripts/js/declarations.js", *files]))


def sdk(interface: str) -> str:
    described = [(code([name]), comment) for name, comment in declarations()[interface] if comment]
    others = code(name for name, comment in declarations()[interface] if not comment)
    return table(("Member", "Meaning"), described) + (f"\nIt also has {others}.\n" if others else "")


def with_tables(page: str) -> str:
    kinds = {kind.__name__: kind for kind in (commands, routes, metrics, sdk)}
    return BLOCK.sub(lambda block: block[1] + kinds[block[2]](*block[3].split()) + block[4], page)


@click.command()
@click.option("--check", is_flag=True, help="Change nothing, and fail if a page is out of date.")
def main(check: bool) -> None:
    for file in sorted(ROOT.glob("docs/*.md")):
        page = file.read_text("utf-8")
        if (current := with_tables(page)) != page:
            if check:
                raise click.ClickException(f"docs/{file.name} is out of date. Run scripts/manual.py.")
            file.write_text(current, "utf-8")


if __name__ == "__main__":
    main()
