from django.db import models


class Licensed(models.Model):
    """Someone's work, shown with its terms and a link to where it came from."""

    licence = models.CharField(max_length=100, blank=True, help_text="Such as CC BY 4.0.")
    link = models.URLField("link to the original", max_length=500, blank=True)
    source = models.CharField(max_length=100, blank=True, help_text="The collection it is from.")
    added = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def _credit(self, author: str) -> str:
        return ", ".join(filter(None, (author or self.source, self.licence)))
