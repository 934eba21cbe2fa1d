"""Writes the TypeScript client's wire.d.ts from the OpenAPI document. Run it after `make jstools`."""

import json
import subprocess
from pathlib import Path

from verifier.http.openapi import describe
from verifier.http.routes import ROUTES

ROOT = Path(__file__).parents[1]
FILE = ROOT / "clients/typescript/wire.d.ts"


def generate() -> str:
    """The client serves any game, so the document is that of a verifier with none."""
    document = describe(ROUTES, {}) | {"paths": {}}
    command = [ROOT / "scripts/js/node_modules/.bin/openapi-typescript", "--default-non-nullable", "false"]
    return subprocess.check_output(command, input=json.dumps(document), encoding="utf-8")


if __name__ == "__main__":
    FILE.write_text(generate(), "utf-8")
