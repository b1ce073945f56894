"""The recogniser as a part of a guide."""

import logging
import shutil
from pathlib import Path

from django.conf import settings

from ml_core.release import DamagedRelease
from species import releases

logger = logging.getLogger(__name__)


def export_part(folder: Path) -> None:
    for path in releases.active_release().files():
        shutil.copyfile(path, folder / path.name)


def load_part(folder: Path) -> None:
    """The starter's release is used where it lies. Damage to it must not keep the site down."""
    if folder.parent != settings.STARTER_DIR:
        releases.install(folder)
        return
    try:
        releases.follow_starter()
    except DamagedRelease as error:
        logger.error("%s", error)
