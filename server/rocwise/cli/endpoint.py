"""The HTTP endpoint that the flags of `rocwise serve` ask for."""

import argparse
import os

from rocwise.plugin import InputError
from rocwise.serving import DEFAULT_HOST, DEFAULT_PORT, TOKEN_VARIABLE, auth
from rocwise.serving.http import Endpoint


def endpoint_of(parsed: argparse.Namespace) -> Endpoint:
    port = DEFAULT_PORT if parsed.port is None else parsed.port
    return Endpoint(
        parsed.host or DEFAULT_HOST, port, parsed.allowed_host or (), _authentication(parsed)
    )


def _authentication(parsed: argparse.Namespace) -> auth.Authentication | None:
    # An empty token is refused as too short: it must not switch authentication off.
    token = os.environ.get(TOKEN_VARIABLE)
    if parsed.issuer is None:
        return None if token is None else auth.by_token(token.strip())
    if token is not None:
        raise InputError(f"Use either {TOKEN_VARIABLE} or --issuer, not both.")
    if not parsed.public_url:
        raise InputError("--issuer needs --public-url, the URL that clients connect to.")
    return auth.by_issuer(parsed.issuer, parsed.public_url, parsed.audience, parsed.scope or ())
