"""Which pretrained networks we use, and fetching their weights."""

import hashlib
import os
from dataclasses import dataclass
from pathlib import Path


class BackboneUnavailable(Exception):
    """The network could not be fetched or prepared. The message is one line for the user."""


@dataclass(frozen=True)
class BackboneSpec:
    repository: str
    revision: str
    sha256: str
    heads: int

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]


SMALL = BackboneSpec(
    repository="facebook/dinov2-small",
    revision="ed25f3a31f01632728cabb09d1542f84ab7b0056",
    sha256="ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    heads=6,
)
BASE = BackboneSpec(
    repository="facebook/dinov2-base",
    revision="f9e44c814b77203eaa57a6bdbbd535f21ede1415",
    sha256="d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841",
    heads=12,
)


def fetch_weights(spec: BackboneSpec) -> Path:
    """The checked safetensors file, downloaded unless a sound copy is in Hugging Face's cache."""
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")  # Read on import.
    from huggingface_hub import hf_hub_download

    for again in (False, True):
        try:
            path = hf_hub_download(
                spec.repository, "model.safetensors", revision=spec.revision, force_download=again
            )
        except Exception as error:  # The hub's client raises many unrelated types.
            reason = str(error).strip().partition("\n")[0] or type(error).__name__
            raise BackboneUnavailable(
                f"Could not download {spec.repository} from Hugging Face: {reason}"
            ) from error
        with Path(path).open("rb") as weights:
            if hashlib.file_digest(weights, "sha256").hexdigest() == spec.sha256:
                return Path(path)
    raise BackboneUnavailable(f"The download of {spec.repository} does not match its checksum.")
