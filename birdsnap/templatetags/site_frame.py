"""Tags for the frame round every page."""

from django import template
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
    """The 500 page is drawn with no request, and must not need the database."""
    return SiteIdentity.current() if "request" in context else SiteIdentity()


@register.filter
def section(page_name: str) -> str:
    return SECTIONS.get(page_name, "")
