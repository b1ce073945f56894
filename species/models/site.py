from django.db import models
from django.urls import reverse


class SiteIdentity(models.Model):
    """The site's name and logo. There is at most one row."""

    name = models.CharField(max_length=60, default="Birdsnap")
    logo = models.ImageField(upload_to="site", blank=True, help_text="A PNG, JPEG or WebP.")

    class Meta:
        verbose_name = verbose_name_plural = "site name and logo"

    def __str__(self) -> str:
        return self.name

    @classmethod
    def current(cls) -> SiteIdentity:
        return cls.objects.first() or cls()

    @property
    def logo_url(self) -> str:
        """Empty without a logo. It changes with the logo, so browsers may keep the picture."""
        return reverse("site-logo", query={"v": str(self.logo.name)}) if self.logo else ""
