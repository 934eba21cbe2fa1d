from scripts import wire_types
from tests.support.js_tools import js_tool


def test_the_clients_types_are_those_of_the_openapi_document():
    js_tool("openapi-typescript")
    assert wire_types.FILE.read_text("utf-8") == wire_types.generate(), "Run python scripts/wire_types.py."
