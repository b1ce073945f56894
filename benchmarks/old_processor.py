"""`birdsnap identify` on this processor, and on one that has AVX2 but no VNNI or AVX-512.

Run: uv run python -m benchmarks.old_processor PHOTO...

Valgrind plays the old processor, so ONNX Runtime picks the kernels in which 8-bit products can
saturate. A photo then takes minutes.
"""

import json
import subprocess
import sys

from tests.plumbing.site import PROGRAM

EMULATOR = ["valgrind", "--quiet", "--tool=none"]
NO_BIRD = {"code": None, "probability": 0}
FEATURES = (
    "from numpy._core._multiarray_umath import __cpu_features__ as has;"
    "print(*(name for name in ('AVX2', 'AVX512F', 'AVX512VNNI') if has[name]))"
)


def output(*command):
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout


def first_answers(*prefix):
    print("Processor:", output(*prefix, sys.executable, "-c", FEATURES), end="")
    lines = output(*prefix, *PROGRAM, "identify", "--json", *sys.argv[1:]).splitlines()
    return [next(iter(json.loads(line)["results"]), NO_BIRD) for line in lines]


def main():
    pairs = list(zip(first_answers(), first_answers(*EMULATOR), strict=True))
    same = sum(new["code"] == old["code"] for new, old in pairs)
    gap = max(abs(new["probability"] - old["probability"]) for new, old in pairs)
    print(f"{same} of {len(pairs)} get the same name. Probabilities differ by at most {gap:.3f}.")


if __name__ == "__main__":
    main()
