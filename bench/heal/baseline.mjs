// What healers usually do: score every element against the old one, and take the best.
// The traits and their weights follow Similo (Nass et al., arXiv:2208.00677).

/** @typedef {Record<string, any>} Listed */

/** @type {(text?: string) => string[]} */
const words = (text = "") => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];

/** @type {(left: string[], right: string[]) => number} */
const overlap = (left, right) =>
  left.filter((item) => right.includes(item)).length / Math.max(left.length, right.length, 1);

/** @type {(left?: string, right?: string) => number} */
const same = (left, right) => Number(Boolean(left) && left === right);

/** @type {(left: number, right: number) => number} */
const ratio = (left, right) => Math.min(left, right) / Math.max(left, right, 1);

/** @type {(nodes: Listed[], at: number) => Listed} */
function traitsOf(nodes, at) {
  const node = nodes[at];
  const path = [];
  for (let above = node; above; above = nodes[above.parent]) path.push(`${path.length}${above.tag}`);
  const around = nodes[nodes[node.parent]?.parent]?.text ?? nodes[node.parent]?.text;
  return { ...node, path, said: words(node.name ?? node.text), around: words(around) };
}

/** @type {(old: Listed, now: Listed) => number} */
function score(old, now) {
  const [[x, y, width, height], [nowX, nowY, nowWidth, nowHeight]] = [old.rect, now.rect];
  const strong = ["tag", "field", "id"].map((key) => same(old[key], now[key]));
  strong.push(overlap(old.said, now.said), overlap(old.around, now.around));
  const weak = ["href", "alt", "role"].map((key) => same(old[key], now[key]));
  weak.push(overlap(old.classes, now.classes), overlap(old.path, now.path));
  weak.push(Math.max(0, 1 - Math.hypot(x - nowX, y - nowY) / 100));
  weak.push(
    ratio(width * height, nowWidth * nowHeight),
    ratio((100 * width) / height, (100 * nowWidth) / nowHeight) || 0,
  );
  const sum = (/** @type {number[]} */ parts) => parts.reduce((total, part) => total + part);
  return 1.5 * sum(strong) + 0.5 * sum(weak);
}

/**
 * The top score's element; and the same, but only if it has half the old element's own score and a lead of a tenth.
 * @type {(before: Listed[], element: number, after: Listed[]) => { top: number, guarded: number | null }}
 */
export function baseline(before, element, after) {
  const old = traitsOf(before, element);
  const candidates = [...after.keys()].filter((at) => after[at].colours && !after[at].hidden);
  const scored = candidates.map((at) => ({ at, share: score(old, traitsOf(after, at)) / score(old, old) }));
  const [first, second] = scored.toSorted((left, right) => right.share - left.share);
  const isClear = first.share >= 0.5 && first.share - (second?.share ?? 0) >= 0.1;
  return { top: first.at, guarded: isClear ? first.at : null };
}
