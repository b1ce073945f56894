"""The form that starts each kind of job."""

from typing import Any

from django import forms

from birdsnap.curation.enriching import NothingChosen, choose_species
from species.admin.pages import ManyFilesField, many_species_field
from species.enrich import PHOTOS_A_SPECIES

_DOWNLOADS = {
    "photos": "Photos, from iNaturalist",
    "text": "Descriptions, from Wikipedia",
    "sound": "Songs and calls, from xeno-canto (if the site's operator has set a key)",
}


class JobForm(forms.Form):
    introduction: str
    button: str

    def options(self) -> dict[str, Any]:
        """The keyword arguments of ``jobs.start``."""
        return self.cleaned_data


class TrainForm(JobForm):
    introduction = (
        "The site learns from the photos here, and keeps all that it knew. It takes a few minutes, "
        "and longer after thousands of new photos. You will see its accuracy before and after, and "
        "can always go back."
    )
    button = "Retrain now"
    force = forms.BooleanField(label="Use the result even if it is clearly worse", required=False)


class EnrichForm(JobForm):
    introduction = (
        "This asks other sites for openly licensed material, starting with the species that have "
        "the fewest photos. It goes at the pace that they allow, so the whole guide takes many "
        "hours. Stop whenever you like; the next download goes on from there."
    )
    button = "Start downloading"
    kinds = forms.MultipleChoiceField(
        label="Download",
        choices=_DOWNLOADS,
        initial=list(_DOWNLOADS),
        widget=forms.CheckboxSelectMultiple,
    )
    species = many_species_field(required=False, help_text="Leave empty for every species.")
    latitude = forms.FloatField(required=False)
    longitude = forms.FloatField(
        required=False, help_text="With a place, only its birds are fetched. West is negative."
    )
    photos = forms.IntegerField(
        label="Photos a species", initial=PHOTOS_A_SPECIES, min_value=1, max_value=1000
    )

    def clean(self) -> None:
        if self.errors:
            return
        data = self.cleaned_data
        codes = [species.code for species in data["species"]]
        try:
            self._chosen = choose_species(codes, data["latitude"], data["longitude"])
        except NothingChosen as error:
            raise forms.ValidationError(str(error)) from None

    def options(self) -> dict[str, Any]:
        asked = {name: self.cleaned_data[name] for name in ("kinds", "photos")}
        return {"codes": [species.code for species in self._chosen], **asked}


class PhotosForm(JobForm):
    introduction = (
        "For many species at once, put each one's photos in a folder with its name or code, and "
        "zip the folders. A labels.csv, or a research dataset as downloaded, works too."
    )
    button = "Import"
    archive = forms.FileField(label="Zip or tar file")
    add_species = forms.BooleanField(label="Add the species that the guide lacks", required=False)

    def options(self) -> dict[str, Any]:
        data = self.cleaned_data
        return {"uploads": [data["archive"]], "add_species": data["add_species"]}


class SightingsForm(JobForm):
    introduction = (
        "Choose files from eBird, GBIF or iNaturalist as you downloaded them, or a table of "
        "species, latitude, longitude and date. Only counts are kept, never observers or exact "
        "places. The maps are redrawn afterwards."
    )
    button = "Import"
    uploads = ManyFilesField(label="Files")
    name = forms.CharField(
        max_length=100, required=False, help_text="A later import of the same name replaces this."
    )
    credit = forms.CharField(required=False, help_text="Whom the maps should thank.")
    date_order = forms.ChoiceField(
        label="01/02/2024 means",
        choices={"": "Work it out from the file", "mdy": "January 2", "dmy": "1 February"},
        required=False,
    )


class RangesForm(JobForm):
    introduction = "Redraws every map and season from the sightings and expert ranges here."
    button = "Redraw"


FORMS: dict[str, type[JobForm]] = {
    "enrich": EnrichForm,
    "photos": PhotosForm,
    "ranges": RangesForm,
    "sightings": SightingsForm,
    "train": TrainForm,
}
