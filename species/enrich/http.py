"""The one way out to the network: paced, retried, limited in size, and kept to known hosts."""

import json
import logging
import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, timedelta
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import Any

import httpx
from django.conf import settings
from django.utils import timezone

from species.models import ServiceUse

TIMEOUT = 30.0
LONGEST_DOWNLOAD = 180.0
LONGEST_WAIT = 600.0
LARGEST_REPLY = 30 * 2**20
_ATTEMPTS = 4
_REDIRECTS = 5

logging.getLogger("httpx").setLevel(logging.WARNING)  # It logs addresses, and one holds a key.

type Query = Mapping[str, str | int]


class Missing(Exception):
    """There is nothing usable at that address, and asking again would not help."""


class Unreachable(Exception):
    """The request failed for now. A later run tries it again."""


class Refused(Exception):
    """The service must be left alone for the rest of this run."""


@dataclass(frozen=True)
class Limits:
    seconds_apart: float
    bytes_a_second: float = math.inf
    requests_a_day: float = math.inf
    bytes_a_day: float = math.inf


def pause(seconds: float) -> None:
    time.sleep(seconds)


class Service:
    """One outside service. No message that it raises holds an address."""

    def __init__(
        self, name: str, origins: tuple[str, ...], limits: Limits, waiting: Callable[[], None]
    ) -> None:
        """``waiting`` is called about once a second during a wait, and may raise to end it."""
        self.name = name
        self._origins = {_origin(httpx.URL(origin)) for origin in origins}
        self._limits = limits
        self._waiting = waiting
        self._ready_at = 0.0
        self._use, _ = ServiceUse.objects.get_or_create(service=name)
        contact = f" ({settings.ENRICH_CONTACT})" if settings.ENRICH_CONTACT else ""
        agent = f"Birdsnap/{version('birdsnap')}{contact}"
        self._client = httpx.Client(headers={"User-Agent": agent.encode()}, timeout=TIMEOUT)  # type: ignore[arg-type]

    def close(self) -> None:
        self._client.close()

    def json(self, url: str, query: Query | None = None) -> Any:
        try:
            return json.loads(self.download(url, query, forbidden=Refused))
        except ValueError:
            raise Unreachable("the reply was not JSON") from None

    def download(
        self, url: str, query: Query | None = None, forbidden: type[Exception] = Missing
    ) -> bytes:
        """``forbidden`` is raised for a 401 or 403, which for a file only means a dead link."""
        try:
            address = httpx.URL(url).copy_merge_params(query or {})
        except httpx.InvalidURL:
            raise Missing("the link is malformed") from None
        for _ in range(_REDIRECTS):
            if _origin(address) not in self._origins:
                raise Missing("the link leads to another site")
            response, content = self._get_patiently(address)
            if response.next_request:
                address = response.next_request.url
            elif response.is_success:
                return content
            elif response.status_code in (401, 403):
                raise forbidden(f"access was denied ({response.status_code})")
            elif response.status_code in (404, 410):
                raise Missing("the link is dead")
            else:
                raise Unreachable(f"the request was rejected ({response.status_code})")
        raise Missing("the link redirects in a circle")

    def _get_patiently(self, address: httpx.URL) -> tuple[httpx.Response, bytes]:
        failure: Exception = Unreachable()
        for attempt in range(_ATTEMPTS):
            self._await_turn()
            delay = 2.0 * 4**attempt
            try:
                response, content = self._get(address)
            except httpx.HTTPError as error:
                late = isinstance(error, httpx.TimeoutException)
                failure = Unreachable("it timed out" if late else "the connection failed")
            else:
                if response.status_code != 429 and not response.is_server_error:
                    return response, content
                failure = Unreachable(f"it answered {response.status_code}")
                if response.status_code == 429:
                    failure, delay = Refused("it says we ask too often"), 60
                if response.status_code == 429 or "Retry-After" in response.headers:
                    delay = _retry_after(response.headers.get("Retry-After", ""), delay)
                    self._use.not_before = timezone.now() + timedelta(seconds=delay)
                    self._use.save()
                    continue
            if attempt + 1 < _ATTEMPTS:
                self._ready_at = max(self._ready_at, time.monotonic() + delay)
        raise failure

    def _get(self, address: httpx.URL) -> tuple[httpx.Response, bytes]:
        started, content = time.monotonic(), bytearray()
        try:
            with self._client.stream("GET", address) as response:
                for chunk in response.iter_bytes():
                    content += chunk
                    if len(content) > LARGEST_REPLY:
                        raise Missing("the file is too large")
                    if time.monotonic() - started > LONGEST_DOWNLOAD:
                        raise httpx.ReadTimeout("too slow")
                return response, bytes(content)
        finally:
            gap = max(self._limits.seconds_apart, len(content) / self._limits.bytes_a_second)
            self._ready_at = started + gap
            self._use.requests += 1
            self._use.received_bytes += len(content)
            self._use.save()

    def _await_turn(self) -> None:
        use, limits, now = self._use, self._limits, timezone.now()
        if use.day != now.date():
            use.day, use.requests, use.received_bytes = now.date(), 0, 0
        if use.requests >= limits.requests_a_day or use.received_bytes >= limits.bytes_a_day:
            raise Refused("today's allowance is used up; run again tomorrow")
        asked = (use.not_before - now).total_seconds() if use.not_before else 0
        if asked > LONGEST_WAIT:
            raise Refused(f"it asks us to wait until {use.not_before:%Y-%m-%d %H:%M} UTC")
        wait = max(asked, self._ready_at - time.monotonic())
        while wait > 0:
            self._waiting()
            pause(min(wait, 1))
            wait -= 1
        use.not_before = None


def _origin(url: httpx.URL) -> tuple[str, str, int | None]:
    return url.scheme, url.host, url.port


def _retry_after(header: str, otherwise: float) -> float:
    """The header is a number of seconds or a date."""
    try:
        if header.isdecimal():
            return min(int(header), 365 * 24 * 3600)
        when = parsedate_to_datetime(header)
        return (when.replace(tzinfo=when.tzinfo or UTC) - timezone.now()).total_seconds()
    except ValueError:
        return otherwise
