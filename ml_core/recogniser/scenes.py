"""Pictures made for teaching and testing the finder: birds near and far, and no bird."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from ml_core.arrays import Floats, Pixels
from ml_core.geometry import Box
from ml_core.imaging import Photo
from ml_core.recogniser.finder import square_around

SCENE_SIZES = ((336, 252), (360, 240), (252, 336), (290, 290))


@dataclass(frozen=True)
class Scene:
    photo: Photo
    box: Box | None = None
    parts: Floats | None = None
    has_bird: bool = True

    @property
    def has_surroundings(self) -> bool:
        return self.box is not None and self.box.area < 0.9 * self.photo.frame.area


type SceneSource = Callable[[], Scene]


def varied_scenes(
    birds: Sequence[SceneSource], empty: Sequence[SceneSource], report: Callable[[int, int], None]
) -> Iterator[Scene]:
    """Each photo as it is; then closer, far off on another background, and without its bird."""
    random = np.random.default_rng(0)
    backgrounds = []
    for source in empty:
        photo = source().photo
        backgrounds.append(photo)
        yield Scene(photo, has_bird=False)
        for _ in range(4):
            side = photo.frame.longer_side * random.uniform(0.25, 0.8)
            centre = (random.uniform(0, photo.width), random.uniform(0, photo.height))
            window = square_around(centre, side, photo.frame)
            yield Scene(_cut(photo, window), has_bird=False)
    for done, source in enumerate(birds, start=1):
        scene = source()
        yield scene
        if scene.box and scene.has_surroundings:
            side = scene.box.longer_side * random.uniform(1.15, 2)
            yield _closer(scene, square_around(scene.box.centre, side, scene.photo.frame))
            if background := surroundings(scene.photo, scene.box):
                backgrounds.append(background)
                yield Scene(background, has_bird=False)
        if scene.box and (scene.has_surroundings or random.random() < 0.5):
            background = backgrounds[random.integers(len(backgrounds))]
            size = SCENE_SIZES[random.integers(len(SCENE_SIZES))]
            yield placed_on(scene, background, size, 0.06 * 6 ** random.random(), random)
        report(done, len(birds))


def surroundings(photo: Photo, box: Box) -> Photo | None:
    """The broadest strip beside the bird, if there is a fair one."""
    left, top, width, height = box.grown(0.05 * box.longer_side)
    strips = [
        Box(0, 0, left, photo.height),
        Box(0, 0, photo.width, top),
        Box.from_corners(left + width, 0, photo.width, photo.height),
        Box.from_corners(0, top + height, photo.width, photo.height),
    ]
    strip = max(strips, key=lambda strip: min(strip.width, strip.height))
    breadth = min(strip.width, strip.height)
    if breadth < 0.18 * photo.frame.longer_side:
        return None
    return _cut(photo, square_around(strip.centre, 1.6 * breadth, photo.frame).clipped(strip))


def placed_on(
    scene: Scene,
    background: Photo,
    size: tuple[int, int],
    share: float,
    random: np.random.Generator,
) -> Scene:
    """The scene, scaled so that its bird spans ``share`` of the width, on a background."""
    assert scene.box
    kept = scene.box.grown(0.4 * scene.box.longer_side).clipped(scene.photo.frame)
    scale = min(share * size[0] / scene.box.longer_side, *np.divide(size, kept[2:]))
    width, height = (max(int(side * scale), 1) for side in kept[2:])
    x, y = (
        int(random.integers(whole - own + 1))
        for whole, own in zip(size, (width, height), strict=True)
    )
    scales = np.array([width / kept.width, height / kept.height])
    box = Box(*(np.subtract(scene.box[:2], kept[:2]) * scales), *(scene.box[2:] * scales))
    opacity = np.outer(_fade(height, box.y, box.bottom), _fade(width, box.x, box.right))[..., None]
    canvas: Pixels = background.render(background.frame, *size).copy()
    under = canvas[y : y + height, x : x + width]
    under[:] = opacity * scene.photo.render(kept, width, height) + (1 - opacity) * under
    parts = None if scene.parts is None else (scene.parts - kept[:2]) * scales + (x, y)
    return Scene(Photo.from_pixels(canvas), box._replace(x=box.x + x, y=box.y + y), parts)


def _fade(length: int, start: float, end: float) -> Floats:
    """Opaque over the bird, falling to nothing at the edges."""
    corners = [-0.01, start, end, length + 0.01]
    return np.asarray(np.interp(np.arange(length) + 0.5, corners, [0, 1, 1, 0]))


def _closer(scene: Scene, window: Box) -> Scene:
    assert scene.box
    box = scene.box.clipped(window)
    return Scene(
        _cut(scene.photo, window),
        box._replace(x=box.x - window.x, y=box.y - window.y),
        None if scene.parts is None else scene.parts - window[:2],
    )


def _cut(photo: Photo, window: Box) -> Photo:
    width, height = max(round(window.width), 1), max(round(window.height), 1)
    return Photo.from_pixels(photo.render(window, width, height))
