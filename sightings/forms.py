from django import forms

from ml_core.ranges import WEEKS
from ml_core.ranges.projection import SHEET


class MapQuery(forms.Form):
    """What a page's address may say about the place and time that its maps show."""

    lat = forms.FloatField(min_value=-90, max_value=90)
    lon = forms.FloatField(min_value=-180, max_value=180)
    date = forms.DateField(required=False)
    week = forms.IntegerField(min_value=0, max_value=WEEKS - 1, required=False)


class SheetPoint(forms.Form):
    x = forms.FloatField(min_value=0, max_value=SHEET)
    y = forms.FloatField(min_value=0, max_value=SHEET)
