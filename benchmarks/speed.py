"""`birdsnap identify` beside the baseline: photos a second, and top-1 on the same test photos.

Run: uv run python -m benchmarks.speed PYTHON PHOTOS [--only speed|accuracy]

PYTHON has torch, transformers and pillow. PHOTOS holds `cub-crops`, `cub-frames` and `field`.
To save an hour, the baseline's training photos go through Birdsnap's 8-bit copy of its network;
its test photos go through PyTorch. An interrupted accuracy run resumes.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import django
import numpy as np
from PIL import Image

from benchmarks import baseline

TIMED_PHOTOS = 60
ROUNDS = 3


def run_baseline(python, action, target, paths):
    command = [python, baseline.__file__, action, target]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    with process.stdin:
        process.stdin.write("\n".join(map(str, paths)))
    return process


def photos_a_second(process, count):
    """From the tenth answer to the last, which leaves out loading."""
    with process:
        times = [time.perf_counter() for _ in process.stdout]
    assert process.returncode == 0 and len(times) == count
    return (count - 10) / (times[-1] - times[9])


def as_camera_jpeg(source, target, random):
    """Enlarged to 12 MP, with grain that brings the file to a camera's size."""
    image = Image.open(source).convert("RGB")
    scale = (12e6 / (image.width * image.height)) ** 0.5
    pixels = np.asarray(image.resize([round(side * scale) for side in image.size]), np.int16)
    pixels = pixels + random.integers(-6, 7, (*pixels.shape[:2], 1), np.int16)
    Image.fromarray(pixels.clip(0, 255).astype(np.uint8)).save(target, quality=92)


def compare_speed(python, photos, work):
    from birdsnap.evaluation.scores import unseen_photos

    model = work / "any.npz"
    np.savez(model, weights=np.ones((502, 768), "f"), biases=np.ones(502), codes=np.arange(502))
    random = np.random.default_rng(0)
    sources = random.choice([one.path for one in unseen_photos(photos / "field")[0]], TIMED_PHOTOS)
    with tempfile.TemporaryDirectory() as folder:
        large = [Path(folder, f"large{number}.jpg") for number in range(TIMED_PHOTOS)]
        small = [Path(folder, f"small{number}.jpg") for number in range(TIMED_PHOTOS)]
        for source, large_path, small_path in zip(sources, large, small, strict=True):
            as_camera_jpeg(source, large_path, random)
            Image.open(source).convert("RGB").save(small_path, quality=92)
        for name, paths in (("12 MP", large), ("web-sized", small)):
            command = [sys.executable, "manage.py", "identify", "--json", *paths]
            ours, theirs = [], []
            for _ in range(ROUNDS):
                process = subprocess.Popen(command, stdout=subprocess.PIPE)
                ours.append(photos_a_second(process, len(paths)))
                process = run_baseline(python, "identify", model, paths)
                theirs.append(photos_a_second(process, len(paths)))
            ours, theirs = statistics.median(ours), statistics.median(theirs)
            size = statistics.mean(path.stat().st_size for path in paths) / 1e6
            print(f"{name}, {size:.1f} MB: {ours:.1f} a second against {theirs:.1f}", end="")
            print(f", {ours / theirs:.1f} times")
        print(f"One 12 MP photo, warm: {warm_milliseconds(large):.0f} ms")


def warm_milliseconds(paths):
    from ml_core.imaging import open_photo
    from species.releases import active_recogniser

    recogniser, times = active_recogniser(), []
    for path in paths:
        start = time.perf_counter()
        recogniser.identify([open_photo(path)])
        times.append(1000 * (time.perf_counter() - start))
    return statistics.median(times)


def compare_accuracy(python, photos, work):
    from sklearn.linear_model import LogisticRegression

    from birdsnap.evaluation.readings import read_whole
    from birdsnap.evaluation.scores import probabilities_of, species_numbers, unseen_photos
    from ml_core.datasets import read_dataset
    from ml_core.imaging import open_photo
    from ml_core.progress import silent
    from ml_core.recogniser.finder import square_around
    from species.releases import networks

    def stock_features(paths):
        assert run_baseline(python, "features", work, paths).wait() == 0
        return np.array([np.load(baseline.feature_file(work, path)) for path in paths])

    def quick_feature(path):
        file = baseline.feature_file(work, path).with_suffix(".int8.npy")
        if not file.exists():
            photo = open_photo(path)
            side = min(photo.width, photo.height) * 224 / 256
            middle = square_around(photo.frame.centre, side, photo.frame)
            np.save(file, networks(1).base(photo.render(middle, 224, 224)).summary)
        return np.load(file)

    training = [one for name in ("cub-crops", "field") for one in read_dataset(photos / name)]
    training = [one for one in training if one.split == "train"]
    labels = species_numbers(training)
    features = [quick_feature(one.path) for one, n in zip(training, labels, strict=True) if n >= 0]
    linear = LogisticRegression(alpha=10, class_weight="balanced", max_iter=200)
    linear.fit(features, labels[labels >= 0])

    for name in ("field", "cub-frames"):
        test, truth = unseen_photos(photos / name)
        paths = [one.path for one in test]
        answers = {
            "baseline": linear.predict(stock_features(paths)),
            "Birdsnap": probabilities_of(read_whole(paths, silent)).argmax(axis=1),
        }
        print(name, *(f"{who} {np.mean(said == truth):.1%}" for who, said in answers.items()))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python")
    parser.add_argument("photos", type=Path)
    parser.add_argument("--only", choices=("speed", "accuracy"))
    options = parser.parse_args()
    os.environ["DJANGO_SETTINGS_MODULE"] = "birdsnap.settings"
    django.setup()
    work = django.conf.settings.BIRDSNAP_CACHE / "baseline"
    work.mkdir(parents=True, exist_ok=True)
    if options.only != "accuracy":
        compare_speed(options.python, options.photos, work)
    if options.only != "speed":
        compare_accuracy(options.python, options.photos, work)


if __name__ == "__main__":
    main()
