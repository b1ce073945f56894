from species.admin import catalogue, photos, recordings, releases, sets, site  # noqa: F401
