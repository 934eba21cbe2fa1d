"""Finds places in a game's source."""

import re
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple, TypeAlias

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

Files: TypeAlias = Mapping[str, bytes]

_JAVASCRIPT = Language(tree_sitter_javascript.language())
_USES = Query(
    _JAVASCRIPT,
    """
    [(identifier) (shorthand_property_identifier)] @name
    (member_expression property: (property_identifier) @property)
    (call_expression function: (import) @import)
    """,
)
_DECLARATIONS = Query(
    _JAVASCRIPT,
    """
    (_ name: (identifier) @name)
    (_ alias: (identifier) @name)
    (_ parameter: (identifier) @name)
    (formal_parameters (identifier) @name)
    (for_in_statement left: (identifier) @name)
    (import_clause (identifier) @name)
    (namespace_import (identifier) @name)
    (pattern/identifier) @name
    (shorthand_property_identifier_pattern) @name
    """,
)
_DEFINITIONS = Query(
    _JAVASCRIPT,
    """
    [(function_declaration) (generator_function_declaration) (variable_declarator)] @definition
    (export_specifier alias: (_)) @alias
    """,
)
_RETURNS = Query(_JAVASCRIPT, "(return_statement (_) @value)")
_GLOBAL_OBJECTS = ("globalThis", "self", "window")


class Place(NamedTuple):
    file: str = "rules.js"
    line: int | None = None


class Use(NamedTuple):
    """Of a global, or of a method as `.name`. A dynamic import has the name `import()`."""

    place: Place
    name: str
    is_probe: bool
    """It stands after `typeof`."""


def uses(files: Files) -> Iterator[Use]:
    """In the order of the lines, and those of rules.js first."""
    for file, root in _modules(files):
        declared = {_text(node) for node in _captures(_DECLARATIONS, root, "name")}
        found = QueryCursor(_USES).captures(root)
        named = [(node, _text(node)) for node in found.get("name", ()) if _text(node) not in declared]
        named += [(node, "import()") for node in found.get("import", ())]
        for node in found.get("property", ()):
            named.append((node, f"{'' if _beside(node, 'object', *_GLOBAL_OBJECTS) else '.'}{_text(node)}"))
        for node, name in sorted(named, key=lambda pair: pair[0].start_byte):
            yield Use(_place(file, node), name, _beside(node, "operator", "typeof"))


def first_use(files: Files, names: Collection[str]) -> Place:
    return next((use.place for use in uses(files) if use.name in names), Place())


def definition(files: Files, export: str) -> Place:
    return next((_place(file, node) for file, node in _definitions(files, export)), Place())


def return_of(files: Files, export: str, value: str) -> Place | None:
    """Where an export returns a value that is written just so, or else "an object" that it makes."""
    for file, function in _definitions(files, export):
        for node in _captures(_RETURNS, function, "value"):
            if value == ("an object" if node.type in ("object", "array", "new_expression") else _text(node)):
                return _place(file, node)
    return None


def in_assembly_source(folder: Path, pattern: str) -> Place:
    """The first line of code in assembly/ that has a pattern, or else the compiled file."""
    for path in sorted(folder.glob("assembly/**/*.ts")):
        lines = path.read_text("utf-8", "replace").split("\n") if path.is_file() else []
        for number, line in enumerate(lines, 1):
            if re.search(pattern, line.partition("//")[0]):
                return Place(path.relative_to(folder).as_posix(), number)
    return Place("rules.wasm")


def _definitions(files: Files, export: str) -> Iterator[tuple[str, Node]]:
    """The first that stands at the top of a module, by the export's own name or by its alias."""
    name = export
    for file, root in _modules(files):
        aliases = (node for node in _captures(_DEFINITIONS, root, "alias") if _field(node, "alias") == name)
        name = next((_field(node, "name") for node in aliases), name)
        for node in _captures(_DEFINITIONS, root, "definition"):
            if _field(node, "name") == name and not _is_in_a_block(node):
                yield file, node
                return


def _is_in_a_block(node: Node) -> bool:
    return node.parent is not None and (node.parent.type == "statement_block" or _is_in_a_block(node.parent))


def _modules(files: Files) -> Iterator[tuple[str, Node]]:
    for name in sorted(files, key=lambda name: name != "rules.js"):
        if not name.endswith((".json", ".wasm")):
            yield name, Parser(_JAVASCRIPT).parse(files[name]).root_node


def _captures(query: Query, node: Node, name: str) -> list[Node]:
    return sorted(QueryCursor(query).captures(node).get(name, ()), key=lambda each: each.start_byte)


def _place(file: str, node: Node) -> Place:
    return Place(file, node.start_point.row + 1)


def _beside(node: Node, field: str, *texts: str) -> bool:
    return node.parent is not None and _field(node.parent, field) in texts


def _field(node: Node, name: str) -> str:
    return _text(node.child_by_field_name(name))


def _text(node: Node | None) -> str:
    return (node.text or b"").decode(errors="replace") if node else ""
