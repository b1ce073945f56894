from typing import Any

from django import template

from species.models import SiteIdentity

register = template.Library()


@register.simple_tag
def site_name() -> str:
    return SiteIdentity.current().name


@register.inclusion_tag("admin/overview.html", takes_context=True)
def curators_overview(context: template.Context) -> dict[str, Any]:
    from birdsnap.curation.overview import overview

    return {"perms": context["perms"], **overview()}
