from typing import Any

from django import forms

from ml_core.geometry import PARTS, Box
from species.admin.pages import ManyFilesField, species_field
from species.models import ReferencePhoto


class UploadForm(forms.ModelForm[ReferencePhoto]):
    """Several photos of one species. Its other fields apply to them all."""

    species = species_field()
    photos = ManyFilesField(
        allow_empty_file=True,
        help_text="Choose or drop many at once. There is no need to crop them.",
    )
    field_order = ("species", "photos")

    class Meta:
        model = ReferencePhoto
        fields = ("species", "photographer", "licence", "sex", "age", "plumage", "split")


class PhotoForm(forms.ModelForm[ReferencePhoto]):
    class Meta:
        model = ReferencePhoto
        fields = ("box", "parts")
        widgets = {"box": forms.HiddenInput, "parts": forms.HiddenInput}

    def clean_box(self) -> list[float] | None:
        box = self.cleaned_data["box"]
        if box is None:
            return None
        if _are_numbers(box, 4) and (inside := Box(*box).clipped(self._frame)).area > 0:
            return [round(value, 1) for value in inside]
        raise forms.ValidationError("The box must enclose some of the photo.")

    def clean_parts(self) -> dict[str, list[float]] | None:
        parts = self.cleaned_data["parts"]
        if not parts:
            return None
        reach = self._frame.grown(self._frame.longer_side)  # Datasets put some parts off the edge.
        if isinstance(parts, dict) and all(
            name in PARTS and _are_numbers(point, 2) and reach.contains(point)
            for name, point in parts.items()
        ):
            return parts
        raise forms.ValidationError("Each part must be a point on the photo.")

    @property
    def _frame(self) -> Box:
        return Box(0, 0, self.instance.width, self.instance.height)


def _are_numbers(values: Any, count: int) -> bool:
    return (
        isinstance(values, list)
        and len(values) == count
        and all(isinstance(value, int | float) and abs(value) < 1e6 for value in values)
    )
