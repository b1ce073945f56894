import os
import subprocess
import sys

import numpy as np
import pytest
from django.conf import settings

from ml_core.backbone import BASE, SMALL, Backbone, BackboneUnavailable, grid_for
from ml_core.backbone.network import prepared_graph
from ml_core.recogniser.token_head import token_rows

# The first three values of tokens 0, 1, 100 and 216, from `transformers` on PyTorch.
TOKENS = [0, 1, 100, 216]
REFERENCE = {
    SMALL: [
        [-2.21, 1.437, 0.538],
        [-1.396, -1.815, -1.501],
        [-1.715, 2.618, 0.221],
        [-0.68, 2.168, 0.064],
    ],
    BASE: [
        [1.908, -0.549, 1.594],
        [0.24, -2.385, -1.004],
        [3.419, 2.406, 1.074],
        [1.933, -2.025, -1.586],
    ],
}


def ripples():
    y, x = np.mgrid[:168, :252]
    channels = [x, y * 1.5, 127 + 127 * np.sin(x / 9) * np.cos(y / 13)]
    return np.stack(channels, axis=-1).astype(np.uint8)


@pytest.mark.parametrize("spec", [SMALL, BASE], ids=lambda spec: spec.name)
def test_the_graph_gives_the_published_networks_numbers_and_8_bits_stay_close(spec, tmp_path):
    exact = token_rows(Backbone(spec, tmp_path, quantised=False)(ripples()))
    quantised = token_rows(Backbone(spec, settings.MODEL_CACHE_DIR)(ripples()))

    assert exact[TOKENS, :3] == pytest.approx(np.array(REFERENCE[spec]), abs=0.003)
    assert np.corrcoef(exact[0], quantised[0])[0, 1] > 0.98
    assert np.corrcoef(exact.ravel(), quantised.ravel())[0, 1] > 0.95


def test_a_damaged_graph_is_built_again(tmp_path):
    graph = prepared_graph(SMALL, tmp_path)
    sound = graph.read_bytes()
    graph.write_bytes(sound[:-1000] + bytes(1000))

    assert prepared_graph(SMALL, tmp_path).read_bytes() == sound


def test_weights_that_do_not_match_their_checksum_are_refused(tmp_path, monkeypatch):
    (tmp_path / "weights").write_bytes(b"not the network")
    monkeypatch.setattr("huggingface_hub.hf_hub_download", lambda *_, **__: tmp_path / "weights")

    with pytest.raises(BackboneUnavailable, match="checksum"):
        prepared_graph(SMALL, tmp_path)


def test_a_failed_download_is_one_line(tmp_path, monkeypatch):
    def fail(*_, **__):
        raise ConnectionError("No route to host\nand much more")

    monkeypatch.setattr("huggingface_hub.hf_hub_download", fail)

    with pytest.raises(BackboneUnavailable, match=r"^Could not download .*No route to host$"):
        prepared_graph(SMALL, tmp_path)


@pytest.mark.parametrize(
    ("size", "grid"), [((9, 9), (16, 16)), ((400, 300), (18, 14)), ((1, 5000), (8, 32))]
)
def test_the_grid_follows_the_pictures_shape(size, grid):
    assert grid_for(*size, tokens=256) == grid


def test_a_network_runs_without_telemetry(tmp_path):
    """With it on, ONNX Runtime keeps a device identifier and a queue of events in the home."""
    prepared_graph(SMALL, settings.MODEL_CACHE_DIR)
    program = (
        "import pathlib, sys; from ml_core.backbone import SMALL, Backbone; "
        "Backbone(SMALL, pathlib.Path(sys.argv[1]))"
    )
    environment = {"HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    subprocess.run(
        [sys.executable, "-c", program, settings.MODEL_CACHE_DIR], env=environment, check=True
    )
    assert not list(tmp_path.iterdir())
