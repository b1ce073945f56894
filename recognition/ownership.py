"""Who owns an identification: whoever has its token, and the browser that sent it.

Only digests are stored, so a copy of the database makes nobody an owner.
"""

import hashlib
import secrets

from django.conf import settings
from django.http import HttpRequest
from django.http.response import HttpResponseBase

from recognition.models import Identification, IdentificationQuerySet

BROWSER_COOKIE = "birdsnap_browser"
_COOKIE_SECONDS = 365 * 24 * 3600


def new_secret() -> str:
    return secrets.token_urlsafe(32)


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest() if secret else ""


def browser_secret(request: HttpRequest) -> str:
    return request.COOKIES.get(BROWSER_COOKIE, "")


def remember_browser(response: HttpResponseBase, secret: str) -> None:
    response.set_cookie(
        BROWSER_COOKIE,
        secret,
        max_age=_COOKIE_SECONDS,
        httponly=True,
        samesite="Lax",
        secure=settings.SESSION_COOKIE_SECURE,
    )


def is_owner(request: HttpRequest, identification: Identification) -> bool:
    scheme, _, token = request.headers.get("Authorization", "").partition(" ")
    claims = (
        (token.strip() if scheme.lower() == "bearer" else "", identification.token_digest),
        (browser_secret(request), identification.browser_digest),
    )
    return any(secret and secrets.compare_digest(digest(secret), kept) for secret, kept in claims)


def sent_by_browser(request: HttpRequest) -> IdentificationQuerySet:
    if not (secret := browser_secret(request)):
        return Identification.objects.none()
    return Identification.objects.filter(browser_digest=digest(secret)).order_by("-created")
