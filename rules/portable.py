"""Rewrites a module of a game's rules so that it means the same in every engine.

The sandbox runs the result, and a site serves it to pages. Every line keeps its number, and the `rules_hash`
is that of the files as they were written.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import tree_sitter_javascript
from tree_sitter import Language, Node, Parser, Query, QueryCursor

_LANGUAGE = Language(tree_sitter_javascript.language())
_MAY_CHANGE = re.compile(rb"\*\*|\.json|return this")
_JSON_TYPE = '{ type: "json" }'

_PLACES = """
    (binary_expression operator: "**") @power
    (augmented_assignment_expression operator: "**=") @raise
    (import_statement source: (string)) @import
    (export_statement source: (string)) @import
    (call_expression function: (import)) @import_call
    (call_expression
      function: (_ (identifier) @_name (arguments . (string (string_fragment) @_code) .))
      (#eq? @_name "Function") (#any-of? @_code "return this" "return this;")) @find_global
    (variable_declarator name: (identifier) @own_global (#eq? @own_global "globalThis"))
"""
_POWER = 'function ranked$pow(a, b) { return typeof a === "bigint" ? a ** b : %sMath.pow(a, b); }'
_RAISE = (
    "function ranked$raise(o, k, get, set) "
    "{ const a = get(o, k); return (b) => set(o, k, ranked$pow(a, b)); }"
)


class _Edit(NamedTuple):
    start: int
    end: int
    text: str


def portable_module(name: str, source: bytes) -> bytes:
    """`source` is UTF-8. A file that is no JavaScript, or was rewritten before, comes back as it is.

    - `a ** b` and `a **= b` call `Math.pow`, which is the runner's. Engines round the operator differently.
    - An import of JSON says that it is one, as browsers require.
    - `Function("return this")()` becomes `globalThis`, since a page's policy may forbid `Function`.
    """
    if (
        name.endswith((".json", ".wasm"))
        or not _MAY_CHANGE.search(source)
        or source.endswith(_RAISE.encode())
    ):
        return source
    found = _places(source)
    has_global = "own_global" not in found
    makers = {"power": _power, "raise": _raise, "import": _import, "import_call": _import_call}
    edits = [edit for kind, make in makers.items() for node in found.get(kind, []) for edit in make(node)]
    if has_global:
        edits += [_replace(node, " globalThis") for node in found.get("find_global", [])]
    # Declarations are hoisted, so they can follow the last line.
    helpers = (
        [_POWER % ("globalThis." if has_global else ""), _RAISE] if {"power", "raise"} & set(found) else []
    )
    return _edited(source, edits) + "".join(f"\n;{helper}" for helper in helpers).encode()


def imports_at_run_time(source: bytes) -> bool:
    return bool(re.search(rb"\bimport\s*[(/]", source)) and "import_call" in _places(source)


def with_imports_replaced(source: bytes, opening: str) -> bytes:
    """Puts `opening` in the place of the `import(` of each import at run time."""
    calls = _places(source).get("import_call", []) if re.search(rb"\bimport\s*[(/]", source) else []
    brackets = [(call, _field(call, "arguments").children[0]) for call in calls]
    return _edited(source, [_Edit(call.start_byte, bracket.end_byte, opening) for call, bracket in brackets])


@cache
def _query() -> Query:
    return Query(_LANGUAGE, _PLACES)


def _places(source: bytes) -> dict[str, list[Node]]:
    """Code with a syntax error is left for the engine to refuse."""
    found = QueryCursor(_query()).captures(Parser(_LANGUAGE).parse(source).root_node)
    return {kind: [node for node in nodes if not node.has_error] for kind, nodes in found.items()}


def _power(node: Node) -> Iterator[_Edit]:
    yield _before(node, " ranked$pow(")
    yield _replace(_field(node, "operator"), ",")
    yield _after(node, ")")


def _raise(node: Node) -> Iterator[_Edit]:
    """The target's object and key are evaluated once, and its value is read before the exponent."""
    target, operator = _field(node, "left"), _field(node, "operator")
    while target.type == "parenthesized_expression":
        yield _replace(target.children[0], " ")
        yield _replace(target.children[-1], "")
        target = next(child for child in target.named_children if not child.is_extra)
    yield _after(node, ")")
    if target.type not in ("member_expression", "subscript_expression"):
        yield _replace(operator, f"= ranked$pow({_text(target)},")
        return
    owner = _field(target, "object")
    holder = "super" if owner.type == "super" else "o"
    yield _before(target, " ranked$raise((")
    if holder == "super":
        yield _replace(owner, "0")
    yield _replace(next(child for child in target.children if child.type in (".", "[")), "), (")
    is_member = target.type == "member_expression"
    yield _replace(target.children[-1], "0" if is_member else "")
    place = f"{holder}.{_text(target.children[-1])}" if is_member else f"{holder}[k]"
    yield _replace(operator, f"), (o, k) => {place}, (o, k, v) => {place} = v)(")


def _import(node: Node) -> Iterator[_Edit]:
    source = _field(node, "source")
    if _names_json(source) and not (source.next_sibling and source.next_sibling.type == "import_attribute"):
        yield _after(source, f" with {_JSON_TYPE}")


def _import_call(node: Node) -> Iterator[_Edit]:
    given = [child for child in _field(node, "arguments").named_children if not child.is_extra]
    if len(given) == 1 and _names_json(given[0]):
        yield _after(given[0], f", {{ with: {_JSON_TYPE} }}")


def _names_json(node: Node) -> bool:
    return node.type in ("string", "template_string") and _text(node)[:-1].endswith(".json")


def _field(node: Node, name: str) -> Node:
    child = node.child_by_field_name(name)
    assert child
    return child


def _text(node: Node) -> str:
    return (node.text or b"").decode()


def _before(node: Node, text: str) -> _Edit:
    return _Edit(node.start_byte, node.start_byte, text)


def _after(node: Node, text: str) -> _Edit:
    return _Edit(node.end_byte, node.end_byte, text)


def _replace(node: Node, text: str) -> _Edit:
    return _Edit(node.start_byte, node.end_byte, text + "\n" * _text(node).count("\n"))


def _edited(source: bytes, edits: list[_Edit]) -> bytes:
    pieces, done = [], 0
    for start, end, text in sorted(edits):
        pieces += [source[done:start], text.encode()]
        done = end
    return b"".join([*pieces, source[done:]])
