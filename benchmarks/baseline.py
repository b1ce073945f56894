"""What a programmer would otherwise write: Pillow, DINOv2-base on PyTorch, a linear classifier.

It runs in an environment of its own, with torch, transformers and pillow. `benchmarks.speed`
calls it:

    baseline.py features FOLDER < paths     keeps each photo's class token in FOLDER
    baseline.py identify MODEL < paths      prints each photo's species
"""

import hashlib
import sys
from pathlib import Path

import numpy as np
from PIL import Image


def feature_file(folder, path):
    return Path(folder) / f"{hashlib.sha256(Path(path).read_bytes()).hexdigest()}.npy"


def main(action, target):
    import torch
    from transformers import AutoImageProcessor, AutoModel

    processor = AutoImageProcessor.from_pretrained("facebook/dinov2-base")
    network = AutoModel.from_pretrained("facebook/dinov2-base").eval()

    @torch.inference_mode()
    def class_token(path):
        inputs = processor(images=Image.open(path).convert("RGB"), return_tensors="pt")
        return network(**inputs).pooler_output[0].numpy()

    paths = sys.stdin.read().splitlines()
    if action == "features":
        for path in paths:
            if not (file := feature_file(target, path)).exists():
                np.save(file, class_token(path))
        return
    model = dict(np.load(target))
    for path in paths:
        scores = model["weights"] @ class_token(path) + model["biases"]
        print(model["codes"][scores.argmax()], flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
