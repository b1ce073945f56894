// The lens that spreads out the species near the selection and packs the rest closer.

const WIDEST_REACH = 13; // species on each side of the selection

/**
 * `angle(offset)` is the direction of whatever lies `offset` species after the selection, and
 * grows by a full turn every `count`. `spacing(offset)` is the angle between neighbours there.
 */
export function makeLens(count, wantedSpacing) {
  const half = count / 2;
  const reach = Math.min(WIDEST_REACH, count / 8);
  const edge = Math.tanh(half / reach);
  const bulge = Math.max(0, (wantedSpacing * half - Math.PI) / (half / reach - edge));
  const base = (Math.PI - bulge * edge) / half;
  const nearest = (offset) => offset - count * Math.round(offset / count);

  function angle(offset) {
    const near = nearest(offset);
    return base * near + bulge * Math.tanh(near / reach) + ((offset - near) / count) * 2 * Math.PI;
  }

  function spacing(offset) {
    return base + bulge / reach / Math.cosh(nearest(offset) / reach) ** 2;
  }

  function offsetAt(direction) {
    let [low, high] = [-half, half];
    while (high - low > 1e-4) {
      const middle = (low + high) / 2;
      if (angle(middle) < direction) low = middle;
      else high = middle;
    }
    return low;
  }

  return { angle, spacing, offsetAt, nearest, base };
}
