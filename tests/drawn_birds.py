"""Cartoon birds in random poses, whose differences a test can choose."""

from io import BytesIO

import cv2
import numpy as np
from PIL import Image

from ml_core.classic.birds import Bird
from ml_core.geometry import PARTS
from ml_core.imaging import Photo
from ml_core.marks.plumages import Specimen
from ml_core.marks.surfaces import Surface
from tests.factories import make_photo

BLACK, GRAY, WHITE = (20, 20, 20), (125, 125, 125), (240, 240, 240)
RED, YELLOW, BLUE, BROWN = (205, 30, 35), (235, 210, 40), (50, 90, 190), (110, 80, 55)
FACING_LEFT = {
    "back": (112, 82),
    "beak": (38, 66),
    "belly": (104, 128),
    "breast": (72, 104),
    "crown": (68, 50),
    "eye": (62, 63),
    "forehead": (54, 55),
    "leg": (102, 152),
    "nape": (84, 66),
    "tail": (168, 120),
    "throat": (59, 81),
    "wing": (112, 104),
}


def draw_bird(seed, body=GRAY, wing=None, crown=None, streaks=False, background=None):
    """A picture and its (12, 2) parts."""
    random = np.random.default_rng(seed)
    blotches = random.integers(40, 220, (5, 5, 3), dtype=np.uint8)
    canvas = cv2.resize(blotches, (200, 200))
    if background:
        canvas[:] = background
    cv2.line(canvas, (140, 110), (180, 124), body, 12)
    cv2.line(canvas, (102, 130), (102, 160), BLACK, 3)
    cv2.ellipse(canvas, (105, 104), (48, 33), 15, 0, 360, body, -1)
    cv2.circle(canvas, (68, 67), 24, body, -1)
    cv2.fillConvexPoly(canvas, np.array([(26, 67), (48, 60), (48, 72)]), BLACK)
    cv2.circle(canvas, (62, 63), 2, BLACK, -1)
    if wing:
        cv2.ellipse(canvas, (112, 104), (18, 11), 15, 0, 360, wing, -1)
    if crown:
        cv2.ellipse(canvas, (69, 50), (11, 6), 0, 0, 360, crown, -1)
    if streaks:
        for x in range(63, 84, 7):
            cv2.line(canvas, (x, 95), (x + 2, 115), BLACK, 2)
            cv2.line(canvas, (x + 3, 95), (x + 5, 115), WHITE, 2)

    move = cv2.getRotationMatrix2D((100, 100), random.uniform(-25, 25), random.uniform(0.8, 1))
    if seed % 2:
        move[0] = [0, 0, 200] - move[0]
    canvas = cv2.warpAffine(canvas, move, (200, 200), borderMode=cv2.BORDER_REPLICATE)
    lit = canvas * random.uniform(0.9, 1.1) + random.normal(0, 2, canvas.shape)
    parts = np.array([(*FACING_LEFT[part], 1) for part in PARTS]) @ move.T
    return lit.clip(0, 255).astype(np.uint8), parts + random.normal(0, 1, parts.shape)


def drawn_specimens(seeds, label="", **look):
    drawn = {seed: draw_bird(seed, **look) for seed in seeds}
    return [
        Specimen(str(seed), Surface(Bird(Photo.from_pixels(pixels), parts)), label)
        for seed, (pixels, parts) in drawn.items()
    ]


def add_drawn_photos(species, seeds, split="train", **look):
    photos = []
    for seed in seeds:
        pixels, parts = draw_bird(seed, **look)
        encoded = BytesIO()
        Image.fromarray(pixels).save(encoded, "JPEG", quality=95)
        named = dict(zip(PARTS, parts.round(1).tolist(), strict=True))
        photos.append(make_photo(species, encoded.getvalue(), parts=named, split=split))
    return photos
