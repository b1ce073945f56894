"""Adding species to the guide, merging two, and removing one."""

from django.db import transaction
from django.db.models import Q

from species.models import Fetch, RetiredCode, Species
from species.sensitive import sensitive_by_default
from species.signals import species_merging
from species.taxonomy import Taxon


class MembershipError(Exception):
    """The change would clash with, or lose, something in the guide; the message says what."""


@transaction.atomic
def add_species(taxon: Taxon) -> Species:
    if present := Species.objects.filter(code=taxon.code).first():
        return present
    if Species.objects.filter(common_name=taxon.common_name).exists():
        raise MembershipError(
            f"Another species is called {taxon.common_name} here. Rename it first."
        )
    RetiredCode.objects.filter(code=taxon.code).delete()
    sensitive = sensitive_by_default(taxon.code, taxon.order)
    return Species.objects.create(**taxon._asdict(), sensitive=sensitive)


@transaction.atomic
def merge_species(old: Species, new: Species) -> None:
    """Give ``new`` the photos, sounds, sets, names, address and answers of ``old``, which goes."""
    if old.pk == new.pk:
        raise MembershipError("A species cannot be merged into itself.")
    old.photos.update(species=new, is_lead=False)
    old.recordings.update(species=new)
    fetched = Fetch.objects.filter(species=new).values("key")
    Fetch.objects.filter(species=old).exclude(key__in=fetched).update(species=new)
    new.sets.add(*old.sets.all())
    new.remember_names_of(old)
    for other in old.other_names.all():
        new.other_names.get_or_create(kind=other.kind, name=other.name)
    old.merged_codes.update(merged_into=new)
    if old.sensitive and not new.sensitive:
        new.sensitive = True
        new.save(update_fields=["sensitive"])
    species_merging.send(Species, old=old, new=new)
    RetiredCode.objects.update_or_create(code=old.code, defaults={"merged_into": new})
    old.delete()


@transaction.atomic
def remove_species(codes: list[str]) -> None:
    """Delete species with all that belongs to them, so that no newer guide brings them back."""
    RetiredCode.objects.bulk_create([RetiredCode(code) for code in codes], ignore_conflicts=True)
    Species.objects.filter(code__in=codes).delete()


def keep_only(codes: list[str]) -> int:
    """Remove every other species and say how many went. No photo or recording is ever lost."""
    others = Species.objects.exclude(code__in=codes)
    with_media = others.filter(Q(photos__isnull=False) | Q(recordings__isnull=False)).distinct()
    if names := [species.common_name for species in with_media]:
        raise MembershipError(
            f"{len(names)} of the species to remove have photos or recordings here, such as "
            f"{names[0]}. Delete those species in the admin first, or start from a new site."
        )
    removed = list(others.values_list("code", flat=True))
    remove_species(removed)
    return len(removed)
