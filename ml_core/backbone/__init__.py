"""The pretrained DINOv2 networks, run on ONNX Runtime."""

from ml_core.backbone.catalogue import BASE, SMALL, BackboneSpec, BackboneUnavailable
from ml_core.backbone.network import PATCH, Backbone, Tokens, ensure_backbones, grid_for

__all__ = [
    "BASE",
    "PATCH",
    "SMALL",
    "Backbone",
    "BackboneSpec",
    "BackboneUnavailable",
    "Tokens",
    "ensure_backbones",
    "grid_for",
]
