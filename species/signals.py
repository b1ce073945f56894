from django.dispatch import Signal

species_merging = Signal()
"""Sent with ``old`` and ``new`` inside the merge's transaction, just before ``old`` is deleted.

Receivers point at ``new`` the rows that should outlive ``old``.
"""

job_requested = Signal()
"""Sent with ``kind`` and ``user`` by an admin page that needs a long job, such as "ranges"."""
