"""Running a backbone, and the cache of its prepared graph."""

import os
import zlib
from dataclasses import dataclass
from pathlib import Path

from ml_core.arrays import Floats, Pixels
from ml_core.backbone.catalogue import BASE, SMALL, BackboneSpec, BackboneUnavailable, fetch_weights

PATCH = 14
GRAPH_VERSION = 2


@dataclass(frozen=True)
class Tokens:
    summary: Floats
    """The class token: (width,)."""
    patches: Floats
    """(rows, columns, width)."""


def grid_for(width: float, height: float, tokens: int) -> tuple[int, int]:
    """Columns and rows of about ``tokens`` patches, in a picture's own proportions up to 4 to 1."""
    aspect = min(max(width / height, 0.25), 4)
    shorter = round((tokens / max(aspect, 1 / aspect)) ** 0.5)
    longer = round(tokens / shorter)
    return (longer, shorter) if aspect >= 1 else (shorter, longer)


class Backbone:
    """A network ready to run; threads may share it. Create it after any fork."""

    def __init__(
        self,
        spec: BackboneSpec,
        cache_dir: Path,
        threads: int | None = None,
        quantised: bool = True,
    ) -> None:
        os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # Its import would report to Microsoft.
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads or 0
        options.log_severity_level = 3
        # Two networks take turns, so the idle one's threads must not spin on the cores.
        options.add_session_config_entry("session.force_spinning_stop", "1")
        self._session = onnxruntime.InferenceSession(
            prepared_graph(spec, cache_dir, quantised), options, ["CPUExecutionProvider"]
        )

    def __call__(self, pixels: Pixels) -> Tokens:
        """The tokens of a picture whose sides are multiples of ``PATCH``."""
        (tokens,) = self._session.run(None, {"pixels": pixels})
        rows, columns = pixels.shape[0] // PATCH, pixels.shape[1] // PATCH
        return Tokens(tokens[0], tokens[1:].reshape(rows, columns, -1))


def ensure_backbones(cache_dir: Path) -> None:
    """Download and prepare both networks, unless that is done."""
    for spec in (SMALL, BASE):
        prepared_graph(spec, cache_dir)


def prepared_graph(spec: BackboneSpec, cache_dir: Path, quantised: bool = True) -> Path:
    """The cached graph, whose name ends in its checksum. A missing or damaged one is rebuilt."""
    stem = f"{spec.name}-{spec.sha256[:8]}-v{GRAPH_VERSION}-{'int8' if quantised else 'float'}"
    if path := _sound_copy(cache_dir, stem):
        return path

    from filelock import FileLock

    try:
        cache_dir.mkdir(parents=True, exist_ok=True)
        with FileLock(cache_dir / f"{stem}.lock"):
            return _sound_copy(cache_dir, stem) or _build(spec, cache_dir, stem, quantised)
    except OSError as error:
        raise BackboneUnavailable(f"Could not store {spec.name} in {cache_dir}: {error}") from error


def _sound_copy(cache_dir: Path, stem: str) -> Path | None:
    for path in cache_dir.glob(f"{stem}-*.onnx"):
        checksum = 0
        with path.open("rb") as graph:
            while block := graph.read(1 << 20):
                checksum = zlib.crc32(block, checksum)
        if path.stem.endswith(f"{checksum:08x}"):
            return path
    return None


def _build(spec: BackboneSpec, cache_dir: Path, stem: str, quantised: bool) -> Path:
    from safetensors.numpy import load_file

    from ml_core.backbone.graph import GraphBuilder

    weights = load_file(fetch_weights(spec))
    graph = GraphBuilder(weights, spec.heads, quantised).build().SerializeToString()
    partial = cache_dir / f"{stem}.partial"
    partial.write_bytes(graph)
    return partial.replace(cache_dir / f"{stem}-{zlib.crc32(graph):08x}.onnx")
