"""Reaching a running verifier from the command line."""

import os

import click

from verifier.client import VerifierClient
from verifier.runtime.secrets import token_to_send


def connect(url: str) -> VerifierClient:
    token = token_to_send(os.environ)
    if "@" in url and not url.startswith("unix:"):
        raise click.BadParameter(
            "Give no user or password. The token goes in VERIFIER_TOKEN.", param_hint="--url"
        )
    try:
        return VerifierClient(url, token, retry_for_s=5)
    except ValueError as error:
        raise click.BadParameter(str(error), param_hint="--url") from error
