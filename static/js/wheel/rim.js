// Paints the tree, and the rim on which each species is a stripe of its own colours.

// In a large guide, what would be narrower than these many pixels is drawn as one.
const NARROWEST_FORK = 1.5;
const NARROWEST_STRIPE = 1.5;

/** The first and the last species under each node of the tree. */
export function extentsOf(tree) {
  const extents = [];
  tree.forEach(([place, , parent], node) => {
    const [first, last] = (extents[node] ??= [place, place]);
    if (parent < 0) return;
    const [least, most] = extents[parent] ?? [first, last];
    extents[parent] = [Math.min(first, least), Math.max(last, most)];
  });
  return extents;
}

export function paintTree(pen, { layout, data, extents, position, selected, style }) {
  const { lens, treeInner, treeOuter } = layout;
  const angles = data.tree.map(([place]) => lens.angle(place - position));
  const radiusOf = (node) => treeOuter - data.tree[node][1] * (treeOuter - treeInner);
  const isOpen = extents.map(([first, last]) => (angles[last] - angles[first]) * treeOuter >= NARROWEST_FORK);

  function traceToParent(node) {
    const parent = data.tree[node][2];
    const [from, to] = [angles[node], angles[parent]];
    const [across, down] = [Math.cos(from), Math.sin(from)];
    const [outer, inner] = [isOpen[node] ? radiusOf(node) : treeOuter, radiusOf(parent)];
    pen.moveTo(outer * across, outer * down);
    pen.lineTo(inner * across, inner * down);
    if (Math.abs(to - from) < 0.08) pen.lineTo(inner * Math.cos(to), inner * Math.sin(to));
    else pen.arc(0, 0, inner, from, to, to < from);
    return parent;
  }

  const root = data.tree.length - 1;
  pen.beginPath();
  for (let node = 0; node < root; node++) if (isOpen[data.tree[node][2]]) traceToParent(node);
  // A line no wider than one device pixel takes the rasteriser's fast path.
  pen.lineWidth = 1 / devicePixelRatio;
  pen.strokeStyle = style.branch;
  pen.stroke();

  pen.beginPath();
  for (let node = selected; node < root; ) node = traceToParent(node);
  pen.lineWidth = 1.5;
  pen.strokeStyle = style.accent;
  pen.stroke();
}

export function paintRim(pen, { layout, data, position, selected, style }) {
  const { lens, radius, band } = layout;
  data.species.forEach(({ colors }, index) => {
    const ownRoom = lens.spacing(index - position) * (radius - band);
    const standsFor = 2 ** Math.max(0, Math.ceil(Math.log2(NARROWEST_STRIPE / ownRoom)));
    if (index % standsFor) return;
    const room = ownRoom * standsFor;
    const angle = lens.angle(index - position);
    const [across, down] = [Math.cos(angle), Math.sin(angle)];
    const width = Math.min(22, Math.max(room * 0.86, Math.min(room, 2.5)));
    const stripes = colors.length ? colors : [style.rule];
    const length = band / stripes.length;
    pen.save();
    pen.transform(across, down, -down, across, 0, 0);
    stripes.forEach((color, stripe) => {
      pen.fillStyle = color;
      pen.fillRect(radius - (stripe + 1) * length, -width / 2, length + 0.5, width);
    });
    if (index === selected) {
      pen.lineWidth = 2;
      pen.strokeStyle = style.accent;
      pen.strokeRect(radius - band - 2, -width / 2 - 2, band + 4.5, width + 4);
    }
    pen.restore();
  });
}
