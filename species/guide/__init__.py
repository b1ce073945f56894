"""The parts of a guide that this app owns, each with ``export_part`` and ``load_part``."""
