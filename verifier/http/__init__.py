"""The verifier over HTTP. A request goes through connection, app, body and routes, in that order."""
