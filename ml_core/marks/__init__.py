"""Field marks: where two species differ, and how to say it (thesis 5.2 and 6.6).

Pages need only ``ellipses`` and ``wording``, so nothing heavy is imported here.
"""
