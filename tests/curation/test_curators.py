import pytest
from django.contrib import admin
from django.urls import reverse

from birdsnap.curation.job_forms import FORMS
from birdsnap.models import Job
from tests.factories import make_species


def test_curators_open_every_list_but_those_of_users(curator):
    refused = set()
    for model in admin.site._registry:
        name = f"{model._meta.app_label}_{model._meta.model_name}"
        status = curator.get(reverse(f"admin:{name}_changelist"), follow=True).status_code
        assert status in (200, 403)
        if status == 403:
            refused.add(name)
    assert refused == {"auth_user", "auth_group"}


@pytest.mark.parametrize("kind", FORMS)
def test_curators_can_open_each_jobs_form(curator, kind):
    assert FORMS[kind].button in curator.get(reverse("admin:start-job", args=[kind])).text


def test_staff_who_are_not_curators_can_do_nothing(client, django_user_model):
    client.force_login(django_user_model.objects.create_user("staff", is_staff=True))
    for address in (
        reverse("admin:start-job", args=["train"]),
        Job.objects.create(kind="train").get_absolute_url(),
        reverse("admin:merge-species", args=[make_species().pk]),
        reverse("admin:species_species_add"),
        reverse("admin:species_referencephoto_add"),
        reverse("admin:species_release_changelist"),
        reverse("admin:coverage"),
    ):
        assert client.post(address).status_code == 403, address
