"""Who may call over HTTP: the holder of a shared token, or of a JWT from an OAuth issuer."""

import hmac
import ipaddress
import logging
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import httpx2
import jwt
from mcp.client.auth.utils import build_oauth_authorization_server_metadata_discovery_urls
from mcp.server.auth.provider import AccessToken, TokenVerifier
from mcp.server.auth.settings import AuthSettings

from rocwise.plugin import InputError
from rocwise.serving import TOKEN_VARIABLE
from rocwise.serving.keys import IssuerKeys, fetch_json

SHORTEST_TOKEN = 16
CLOCK_SKEW_SECONDS = 60
# A published key is public, so a token signed with a symmetric one proves nothing.
ALGORITHMS = [
    "EdDSA",
    *(f"{kind}{bits}" for kind in ("RS", "PS", "ES") for bits in (256, 384, 512)),
]

logger = logging.getLogger(__name__)


@dataclass(frozen=True)
class Authentication:
    verifier: TokenVerifier
    settings: AuthSettings


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    return host.lower() == "localhost"


def by_token(token: str) -> Authentication:
    if len(token) < SHORTEST_TOKEN or not (token.isascii() and token.isprintable()):
        raise InputError(
            f"{TOKEN_VARIABLE} must be {SHORTEST_TOKEN} or more ASCII characters. "
            "`openssl rand -hex 32` makes a good one."
        )
    # The SDK insists on an issuer, but publishes it only beside a resource URL.
    unpublished = {"issuer_url": "http://localhost", "resource_server_url": None}
    return Authentication(_SharedToken(token), AuthSettings.model_validate(unpublished))


def by_issuer(
    issuer: str, public_url: str, audience: str | None = None, scopes: Sequence[str] = ()
) -> Authentication:
    """Looks up the issuer's keys, so that a wrong issuer stops the start and not each call."""
    settings = {
        "issuer_url": secure_url(issuer, "--issuer"),
        "resource_server_url": secure_url(public_url, "--public-url"),
        "required_scopes": list(scopes) or None,
        # The verifier checks the audience itself, since not every issuer spells it as a URL.
        "validate_token_resource": False,
    }
    keys = IssuerKeys(url := _keys_url(issuer))
    if not keys.fetch():
        raise InputError(f"The issuer gave no keys at its `jwks_uri`, {url}.")
    verifier = _IssuedToken(keys, issuer, audience or public_url)
    return Authentication(verifier, AuthSettings.model_validate(settings))


def secure_url(url: str, subject: str) -> str:
    with suppress(ValueError, httpx2.InvalidURL):
        parts = httpx2.URL(url)
        is_private = parts.scheme == "https" or (parts.scheme == "http" and is_loopback(parts.host))
        if is_private and parts.host and not parts.userinfo:
            return url
    raise InputError(f"{subject} must be an https URL (http on loopback only), with no password.")


def _keys_url(issuer: str) -> str:
    for url in build_oauth_authorization_server_metadata_discovery_urls(issuer, issuer):
        match fetch_json(url):
            case {"issuer": str(name), "jwks_uri": str(keys_url)}:
                break
    else:
        raise InputError(f"--issuer {issuer} gave no OAuth or OpenID metadata with a `jwks_uri`.")
    if name != issuer:
        raise InputError(f"The issuer calls itself {name}. Give exactly that as --issuer.")
    return secure_url(keys_url, "The issuer's `jwks_uri`")


class _SharedToken:
    def __init__(self, token: str) -> None:
        self._token = token.encode()

    async def verify_token(self, token: str) -> AccessToken | None:
        if not hmac.compare_digest(token.encode(), self._token):
            logger.warning("A token was refused: it is not %s", TOKEN_VARIABLE)
            return None
        return AccessToken(token=token, client_id="shared", scopes=[])


@dataclass(frozen=True)
class _IssuedToken:
    keys: IssuerKeys
    issuer: str
    audience: str

    async def verify_token(self, token: str) -> AccessToken | None:
        try:
            claims = await self._claims(token)
        except (jwt.PyJWTError, ValueError) as error:
            logger.warning("A token was refused: %s", type(error).__name__)
            return None
        scopes = claims.get("scope") or claims.get("scp") or []
        return AccessToken(
            token=token,
            client_id=str(claims.get("client_id") or claims.get("sub")),
            scopes=scopes.split() if isinstance(scopes, str) else scopes,
        )

    async def _claims(self, token: str) -> dict[str, Any]:
        header = jwt.get_unverified_header(token)
        if header.get("alg") not in ALGORITHMS:
            raise jwt.InvalidAlgorithmError
        key = await self.keys.find(header.get("kid"), header["alg"])
        return jwt.decode(
            token,
            key,
            ALGORITHMS,
            issuer=self.issuer,
            audience=self.audience,
            leeway=CLOCK_SKEW_SECONDS,
            # The issuer's clock may run ahead of ours; `nbf` is what says "not yet".
            options={"require": ["exp"], "verify_iat": False},
        )
