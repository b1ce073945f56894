import pytest
from django.contrib.auth.models import Group
from django.test import Client

from tests.outside_services import services  # noqa: F401


@pytest.fixture
def curator(db, django_user_model):
    """A client signed in as a member of the Curators group, and nothing more."""
    user = django_user_model.objects.create_user("curator", is_staff=True)
    user.groups.add(Group.objects.get(name="Curators"))
    client = Client()
    client.force_login(user)
    return client
