"""The experiments behind `birdsnap evaluate`.

Each is a module with a docstring, ``add_arguments(parser)`` and ``run(options, progress)``.
"""

EXPERIMENTS = (
    "photos",
    "cub",
    "no_bird",
    "strangers",
    "thin",
    "small_birds",
    "prior",
    "stages",
    "classic",
    "marks",
)
