"""Judging from its parts how well a bird is posed for a plate."""

import numpy as np

from ml_core.arrays import Floats
from ml_core.geometry import PART_INDEX
from ml_core.plates.specimens import BEAK, EYE, LEG, TAIL, centre_of, faces_right, indices, visible

HIDDEN_PART_DISTANCE = 0.45


def normalised(parts: Floats) -> Floats:
    """The parts facing left, centred on the origin at a mean distance of about one."""
    seen = visible(np.delete(parts, LEG, axis=0))
    centred = (parts - seen.mean(0)) / (np.sqrt(seen.var(0).sum()) + 1e-6)
    return np.asarray(centred * (-1, 1) if faces_right(parts) else centred)


def pose_distances(poses: Floats) -> Floats:
    """Between every two normalised poses (n, 12, 2)."""
    apart = np.linalg.norm(poses[:, None] - poses, axis=-1)
    hidden = np.isnan(poses[..., 0])
    apart[hidden[:, None] & hidden] = HIDDEN_PART_DISTANCE / 2
    return np.asarray(np.nan_to_num(apart, nan=HIDDEN_PART_DISTANCE).mean(-1))


def pose_faults(poses: Floats) -> Floats:
    """For each of one species' normalised poses: 0 for a whole bird at rest, seen from the side."""

    def part(name: str) -> Floats:
        return poses[:, PART_INDEX[name]]

    def length(vectors: Floats) -> Floats:
        return np.asarray(np.linalg.norm(vectors, axis=1))

    hidden = np.isnan(poses[..., 0])
    faults = 1.5 * hidden[:, [BEAK, EYE, TAIL, PART_INDEX["wing"]]].sum(1)
    faults += 0.35 * hidden[:, indices("back", "belly", "breast", "nape", "throat")].sum(1)

    # A head in profile shows the whole length of the bill, which depends on the species.
    bill = part("beak") - part("eye")
    profile = np.nan_to_num(-bill[:, 0] / length(part("crown") - part("throat")).clip(0.1))
    faults += 2 * np.clip(0.9 - profile / max(np.quantile(profile, 0.8), 0.1), 0, 1)
    faults += 2 * np.nan_to_num(np.abs(bill[:, 1] / length(bill).clip(1e-3) - 0.15) - 0.4).clip(0)

    front = np.array([centre_of(pose, indices("breast", "throat", "nape")) for pose in poses])
    axis = part("tail") - front
    axis /= length(axis).clip(1e-3)[:, None]
    looking_back, tail_up = 0.25 - axis[:, 0], -0.25 - axis[:, 1]
    faults += 2 * np.nan_to_num(looking_back).clip(0) + 2 * np.nan_to_num(tail_up).clip(0)

    wing = part("wing") - front
    spread_wing = np.abs(wing[:, 0] * axis[:, 1] - wing[:, 1] * axis[:, 0]) - 0.45
    return np.asarray(faults + 2.5 * np.nan_to_num(spread_wing).clip(0, 0.8))
