import lzma
import shutil
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ml_core.datasets.labelled_photo import DatasetError

_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, RuntimeError)


@contextmanager
def unpacked(path: Path, scratch: Path | None = None) -> Iterator[Path]:
    """``path`` if it is a folder; for a tar or zip archive, a temporary folder of its files."""
    if path.is_dir():
        yield path
        return
    if not path.is_file():
        raise DatasetError(f"{path} does not exist.")
    with TemporaryDirectory(dir=scratch, prefix="unpacked-") as temporary:
        folder = Path(temporary) / (path.name.partition(".")[0] or "archive")
        folder.mkdir()
        try:
            _unpack(path, folder)
        except (*_DAMAGE, OSError) as error:
            raise DatasetError(f"{path} cannot be unpacked: {error}.") from None
        yield folder


def _unpack(archive: Path, folder: Path) -> None:
    room = shutil.disk_usage(folder).free // 2  # The files are then copied into storage.
    too_large = DatasetError(f"There is not enough free disk space to unpack {archive}.")
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            for member in tar:
                if (room := room - member.size) < 0:
                    raise too_large
                if member.isfile():
                    tar.extract(member, folder, filter="data")
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            if sum(entry.file_size for entry in zipped.infolist()) > room:
                raise too_large
            zipped.extractall(folder)
    else:
        raise DatasetError(f"{archive} is neither a folder nor a tar or zip archive.")
