"""Tags for the frame round every page."""

from contextlib import suppress

from django import template
from django.db import OperationalError
from django.template import Context

from species.models import SiteIdentity

register = template.Library()

SECTIONS = {
    "home": "guide",
    "species": "guide",
    "identify": "identify",
    "identification": "identify",
    "choose-pair": "compare",
    "compare": "compare",
    "unrelated": "compare",
    "identifications": "photos",
}


@register.simple_tag(takes_context=True)
def site_identity(context: Context) -> SiteIdentity:
    """Error pages must not need the database. Those for 500 and 503 are drawn with no request."""
    if "request" in context:
        with suppress(OperationalError):
            return SiteIdentity.current()
    return SiteIdentity()


@register.filter
def section(page_name: str) -> str:
    return SECTIONS.get(page_name, "")
