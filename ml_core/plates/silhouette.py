"""The edge of a composite."""

from collections.abc import Sequence

import numpy as np

from ml_core.arrays import Floats
from ml_core.geometry import PART_INDEX
from ml_core.plates.alignment import Canvas, Layer
from ml_core.plates.cutouts import BILL_TIP, TAIL_TIP
from ml_core.plates.filters import blur, glow
from ml_core.plates.outlines import filled, outline_of, smoothed, values_at
from ml_core.plates.specimens import BEAK


def silhouette(canvas: Canvas, layers: Sequence[Layer], hip: Floats) -> Floats:
    """Opacity: the layers outvote the lead's bites and bumps, but not its bill, crest or tail."""
    lead = layers[0]
    bill = canvas.landmarks[[BEAK, BILL_TIP]]
    thin = np.max([glow(canvas.shape, point, 22) for point in (*bill, bill.mean(0))], axis=0)
    tail = glow(canvas.shape, canvas.landmarks[TAIL_TIP], 30)
    crest = glow(canvas.shape, canvas.landmarks[PART_INDEX["crown"]], 30)
    kept = np.clip(0.3 + thin + 0.5 * tail + 0.4 * crest, 0, 1)
    voted = np.median([layer.inside for layer in layers], axis=0)
    voted = lead.inside + (voted - lead.inside).clip(-8, 8)
    outline = outline_of(blur(kept * lead.inside + (1 - kept) * voted, 0.8) > 0.2)
    detailed = values_at(np.clip(1.5 * thin + tail + crest, 0, 1), outline)[:, None]
    outline = detailed * smoothed(outline, 3.5) + (1 - detailed) * smoothed(outline, 13)
    belly = values_at(glow(canvas.shape, hip, 40), outline)[:, None]
    outline = belly * smoothed(outline, 32) + (1 - belly) * outline
    return filled(outline, canvas.shape)
