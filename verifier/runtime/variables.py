"""Settings that come from variables, as env files and Kubernetes leave them."""

import os
import re

import click

from verifier.runtime.logs import log

_SERVICE_LINK = re.compile(r"(tcp|udp|sctp)://\S+:\d+")


class VariableOption(click.Option):
    """A flag whose variable may be in quotes, or may have been overwritten by a service link."""

    def resolve_envvar_value(self, ctx: click.Context) -> str | None:
        value = super().resolve_envvar_value(ctx)
        if value is None:
            return None
        if self.name == "port" and _SERVICE_LINK.fullmatch(value):
            message = (
                f"{self.envvar} is {value}, a service link that Kubernetes sets for a Service of that name. "
                f"It is ignored, and the port is {self.default}. For another, give --port, "
                "or set `enableServiceLinks: false` in the pod."
            )
            log("warning", "service_link", message=message)
            return None
        # A folder that was once made with quotes in its name holds data, so it stays the one that is meant.
        return value if os.path.lexists(value) else value.strip().strip("\"'") or None
