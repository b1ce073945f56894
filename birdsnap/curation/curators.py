from typing import Any

from django.apps import apps
from django.contrib.auth.management import create_permissions
from django.contrib.auth.models import Group, Permission
from django.db.models import Q

from birdsnap.guide.changes import CONTENT_APPS

CURATORS = "Curators"
_ALSO = {"recognition": ("view_review", "change_review"), "birdsnap": ("view_job", "add_job")}


def grant_curators(**_: Any) -> None:
    """Let the Curators group edit the guide's content. It gets no say over users or uploads."""
    wanted = Q(content_type__app_label__in=CONTENT_APPS)
    for label, codenames in _ALSO.items():
        wanted |= Q(content_type__app_label=label, codename__in=codenames)
    for label in (*CONTENT_APPS, *_ALSO):
        create_permissions(apps.get_app_config(label), verbosity=0)  # Django's own turn is later.
    group, _created = Group.objects.get_or_create(name=CURATORS)
    group.permissions.add(*Permission.objects.filter(wanted))
