import re

from django.db import models

LONGEST_LINK = 500


def web_link(link: str) -> str:
    """The link if a page may safely offer it, and otherwise nothing."""
    is_web = re.fullmatch(r"https?://[^\s\0]+", link, re.IGNORECASE)
    return link if is_web and len(link) <= LONGEST_LINK else ""


class Licensed(models.Model):
    """Someone's work, shown with its terms and a link to where it came from."""

    licence = models.CharField(max_length=100, blank=True, help_text="Such as CC BY 4.0.")
    link = models.URLField("link to the original", max_length=LONGEST_LINK, blank=True)
    source = models.CharField(max_length=100, blank=True, help_text="The collection it is from.")
    added = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def _credit(self, author: str) -> str:
        return ", ".join(filter(None, (author or self.source, self.licence)))
