"""Making a new release from what the site holds."""

from birdsnap.training.report import TrainingError, TrainingReport
from birdsnap.training.run import train_release

__all__ = ["TrainingError", "TrainingReport", "train_release"]
