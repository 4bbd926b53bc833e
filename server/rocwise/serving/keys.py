"""An OAuth issuer's public keys, kept fresh without making calls wait on one another."""

import asyncio
import logging
import math
from time import monotonic
from typing import Any

import httpx2
import jwt
from anyio import to_thread

ISSUER_SECONDS = 10
# How long a call waits for keys that are on their way.
WAIT_SECONDS = 2
# A withdrawn key works for this long, or in an outage for the longer time.
FRESH_SECONDS = 300
USABLE_SECONDS = 24 * 3600
# Anyone can send a token with an unknown key, and so cause a fetch.
RETRY_SECONDS = 1

logger = logging.getLogger(__name__)


class KeysUnavailableError(Exception):
    """The issuer does not give its keys, so a token can be neither accepted nor refused."""


def fetch_json(url: str) -> Any:
    """None if there is no good answer."""
    try:
        return httpx2.get(url, timeout=ISSUER_SECONDS).raise_for_status().json()
    except (httpx2.HTTPError, ValueError):
        return None


class IssuerKeys:
    def __init__(self, url: str) -> None:
        self._url = url
        self._keys: list[dict[str, Any]] = []
        self._fetched_at = self._tried_at = -math.inf
        self._fetching: asyncio.Task[bool] | None = None

    def fetch(self) -> bool:
        """Whether it worked. If not, the last good keys stay."""
        match fetch_json(self._url):
            case {"keys": list(keys)}:
                self._keys = [key for key in keys if isinstance(key, dict)]
                self._fetched_at = self._tried_at = monotonic()
                return True
        self._tried_at = monotonic()
        logger.warning("The issuer's keys could not be fetched")
        return False

    async def find(self, key_id: str | None, algorithm: str) -> jwt.PyJWK:
        is_known = self._match(key_id, algorithm) is not None
        if not is_known or monotonic() - self._fetched_at > FRESH_SECONDS:
            if not self._is_fetching() and monotonic() - self._tried_at >= RETRY_SECONDS:
                self._fetching = asyncio.create_task(to_thread.run_sync(self.fetch))
            if self._fetching and not (is_known and self._is_down()):
                await asyncio.wait([self._fetching], timeout=WAIT_SECONDS)
        if key := self._match(key_id, algorithm):
            # A key that names no algorithm serves any of its type. PyJWK refuses other types.
            return jwt.PyJWK(key, algorithm)
        if self._is_down() or self._is_fetching():
            raise KeysUnavailableError
        raise jwt.InvalidKeyError

    def _match(self, key_id: str | None, algorithm: str) -> dict[str, Any] | None:
        for key in self._keys if monotonic() - self._fetched_at < USABLE_SECONDS else ():
            is_fit = key.get("use", "sig") == "sig" and key.get("alg", algorithm) == algorithm
            if is_fit and key.get("kid") == key_id:
                return key
        return None

    def _is_fetching(self) -> bool:
        return self._fetching is not None and not self._fetching.done()

    def _is_down(self) -> bool:
        return self._tried_at > self._fetched_at
