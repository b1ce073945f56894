"""Painting the plates that a site's photos have changed."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from functools import partial

from fieldmarks.kinship import nearest_relatives
from fieldmarks.models.plates import Plate
from fieldmarks.plates.reviews import Review, read_reviews
from fieldmarks.plates.specimens import fingerprint, specimens_by_species, specimens_of
from fieldmarks.plates.store import replace_plates
from fieldmarks.plates.studio import Studio, as_plate, painter_file, shape_of
from ml_core.plates.casting import Casting
from ml_core.plates.composites import FEWEST_PHOTOS
from ml_core.plates.feet import feet_of
from ml_core.plates.painting import Painting
from ml_core.plates.sketches import paint_outline
from ml_core.progress import Progress, silent
from species.models import Species

WORTHWHILE_GROWTH = 1.2
"""A few more photos hardly change a composite, and repainting it takes seconds."""


@dataclass
class Job:
    species: Species
    photo_count: int
    photos_digest: str
    review: Review
    current: Plate | None
    """The species' first plate, if a new one has to be better to replace it."""


def rebuild_plates(
    progress: Progress = silent, repaint: Collection[str] = (), studio: Studio | None = None
) -> Counter[str]:
    """Paint what is out of date, or else only the species whose codes are given, regardless.

    Returns how many plates of each kind were made. Each species is saved as it is done.
    """
    studio = studio or Studio()
    jobs = _jobs(repaint)
    made: Counter[str] = Counter()

    # Sketches come second because they borrow the outlines of composites.
    left = [job for job in jobs if not _may_have_composite(job)]
    hopeful = [job for job in jobs if _may_have_composite(job)]
    for done, job in enumerate(hopeful, 1):
        if paintings := _composites(job, studio):
            made += _keep(job, paintings)
        else:
            left.append(job)
        progress("Painting plates", done, len(hopeful))

    composites = Plate.objects.filter(kind=Plate.Kind.COMPOSITE, order=0)
    models = set(composites.values_list("species__code", flat=True))
    models -= {job.species.code for job in left if job.current is None}
    relatives = nearest_relatives({job.species.code for job in left}, models, 1)
    for done, job in enumerate(left, 1):
        codes = [code for code in job.review.shape if code in models] + relatives[job.species.code]
        if codes:
            model = composites.get(species__code=codes[0])
            made += _keep(job, [_sketch(job, model, studio)], model.species)
        elif job.current is None:
            replace_plates([job.species.pk], [])
        progress("Sketching plates", done, len(left))
    return made


def is_out_of_date(plate: Plate, photo_count: int, photos_digest: str) -> bool:
    """Whether a species' first plate is worth painting again from the photos that it has now."""
    if plate.photos_digest == photos_digest:
        return False
    composite = plate.kind == Plate.Kind.COMPOSITE
    if composite and photo_count > plate.photos_seen:
        return photo_count >= WORTHWHILE_GROWTH * plate.photos_seen
    if plate.painted_here:
        return True
    return photo_count > plate.photos_seen or (not composite and photo_count >= FEWEST_PHOTOS)


def _jobs(repaint: Collection[str]) -> list[Job]:
    chosen = Species.objects.filter(code__in=repaint) if repaint else Species.objects.all()
    photos = {pk: (len(own), fingerprint(own)) for pk, own in specimens_by_species(chosen)}
    reviews = read_reviews(painter_file("reviews.csv"))
    first_plates = Plate.objects.filter(order=0).defer("parts", "colours")
    plates = {plate.species_id: plate for plate in first_plates}
    jobs = []
    for species in chosen:
        count, digest = photos.get(species.pk, (0, fingerprint([])))
        plate = plates.get(species.pk)
        if plate is None or repaint or is_out_of_date(plate, count, digest):
            # A plate of our own must follow its photos down too, as when wrong ones are removed.
            ours = plate and plate.painted_here and (repaint or count <= plate.photos_seen)
            jobs.append(Job(species, count, digest, reviews[species.code], None if ours else plate))
    return jobs


def _may_have_composite(job: Job) -> bool:
    return job.photo_count >= FEWEST_PHOTOS and job.review.allows_composite(job.photo_count)


def _cast(job: Job, studio: Studio) -> Casting | None:
    kept = job.review.kept(specimens_of(job.species))
    return studio.painter.cast(kept, job.review.preferred(kept)) if kept else None


def _composites(job: Job, studio: Studio) -> list[Painting]:
    casting = _cast(job, studio)
    if casting is None:
        return []
    feet = feet_of(job.species.order, job.species.family)
    return studio.painter.composites(casting, feet, partial(studio.recognises, job.species))


def _sketch(job: Job, model: Plate, studio: Studio) -> Painting:
    casting, shape = _cast(job, studio), shape_of(model)
    sketch = casting and studio.painter.sketch(casting, shape)
    return sketch if sketch and studio.recognises(job.species, sketch) else paint_outline(shape)


def _keep(job: Job, paintings: list[Painting], shape_from: Species | None = None) -> Counter[str]:
    """Save the paintings, unless the species has better; either way, note the photos as tried."""
    merit = Plate(kind=paintings[0].kind, photos_seen=job.photo_count).merit
    if job.current and merit < job.current.merit:
        job.species.plates.update(photos_digest=job.photos_digest)
        return Counter()
    plates = [as_plate(job.species, painting) for painting in paintings]
    for order, plate in enumerate(plates):
        plate.order, plate.shape_from = order, shape_from
        plate.photos_seen, plate.photos_digest = job.photo_count, job.photos_digest
    replace_plates([job.species.pk], plates)
    return Counter(plate.kind for plate in plates)
