// The three indexes, for one section and one kind of item. Each follows its file in linker/index/,
// and tests/study/study_models.js holds it to that file's answers, and to the memory that it touches.
//
// A call returns its answer and the cells that it touched on the way. A cell is whatever the
// structure has to fetch: a node, a bucket or a sum. `cells()` lays them all out for drawing.
/* exported ListIndex, HashIndex, TreeIndex, nameOf */
"use strict";

/**
 * @typedef {{key: string, note: string, also?: string[]}} Visit `also` are cells that this step only glances at
 * @typedef {{answer: ?number, touches: Visit[]}} Work an answer is an id or a position
 * @typedef {{key: string, left: number, width: number, row: number, height: number, lines: string[],
 *   brief?: string[], parent?: string, zigzag?: number, isEmpty?: boolean}} Cell across from 0 to 1, and down in rows
 */

const BLOCK_BYTES = 64;

/** @type {function(number): string} */
const nameOf = (id) => (id < 26 ? String.fromCharCode(65 + id) : `#${id + 1}`);

/** @type {function(number, number, number): number} */
const positionAfterCut = (position, from, to) => (position >= to ? position - (to - from) : Math.min(position, from));

/** @type {function(number, number, number, number, string=): Cell} one of `count` items in a row */
const itemCell = (id, count, row, value, parent) =>
  ({ key: `item${id}`, left: (id + 0.5) / (count + 1), width: 1 / (count + 1), row, height: 1, lines: [nameOf(id), `${value}`], parent, zigzag: id % 2 });

/**
 * Ends a lookup at the first item that is not before the window.
 * @type {function(Visit[], number, number, number): Work}
 */
function compareWithEnd(touches, id, position, to) {
  touches[touches.length - 1].note += position < to ? ` That is before the window's end, ${to}.` : ` But the window ends before ${to}.`;
  return { answer: position < to ? id : null, touches };
}

/** naive.c: sorted nodes, each of which holds its position. */
class ListIndex {
  /** @param {number[]} positions of the items, by id, ascending */
  constructor(positions) {
    this.positions = [...positions];
  }

  /** @param {number} from @param {Visit[]} touches @returns {number} the first item not before `from`, or the number of items */
  seek(from, touches) {
    const { positions } = this;
    const last = positions.length - 1;
    if (from > positions[last]) {
      touches.push({ key: `item${last}`, note: `Even the last item is before ${from}.` });
      return positions.length;
    }
    let id = from < Math.floor(positions[last] / 2) ? 0 : last;
    if (id < last) touches.push({ key: `item${last}`, note: `The last item is at ${positions[last]}, so the start is nearer.` });
    for (; positions[id] < from; id++)
      touches.push({ key: `item${id}`, note: `${nameOf(id)} is at ${positions[id]}: walk on.` });
    for (; id > 0 && positions[id - 1] >= from; id--)
      touches.push({ key: `item${id}`, note: `${nameOf(id)} is at ${positions[id]}: walk back.` });
    const also = id > 0 ? [`item${id - 1}`] : [];
    touches.push({ key: `item${id}`, also, note: `${nameOf(id)}, at ${positions[id]}, is the first item not before ${from}.` });
    return id;
  }

  /** @param {number} from @param {number} to @returns {Work} the first item in [from, to) */
  find(from, to) {
    /** @type {Visit[]} */
    const touches = [];
    const id = this.seek(from, touches);
    return id < this.positions.length ? compareWithEnd(touches, id, this.positions[id], to) : { answer: null, touches };
  }

  /** @param {number} id @returns {Work} */
  position(id) {
    const answer = this.positions[id];
    return { answer, touches: [{ key: `item${id}`, note: `${nameOf(id)}'s node holds its position, ${answer}.` }] };
  }

  /** @param {number} from @param {number} to @returns {Work} */
  cut(from, to) {
    /** @type {Visit[]} */
    const touches = [];
    const also = this.positions.map((_, id) => `item${id}`);
    for (let id = this.seek(from + 1, touches); id < this.positions.length; id++) {
      this.positions[id] = positionAfterCut(this.positions[id], from, to);
      touches.push({ key: `item${id}`, note: `Rewrite ${nameOf(id)}: it is at ${this.positions[id]} now.` });
    }
    touches.push({ key: "", also, note: "Last, look at every item, before the cut too: it may be a jump whose target has moved." });
    return { answer: null, touches };
  }

  /** @returns {Cell[]} */
  cells() {
    return this.positions.map((position, id, all) => itemCell(id, all.length, 0, position, `item${id - 1}`));
  }
}

/** hash.c: items filed by the block of their origin, and the sums of parts/fenwick.h. */
class HashIndex {
  /** @param {number[]} origins @param {number} size of the section */
  constructor(origins, size) {
    this.origins = origins;
    this.lastBlock = Math.floor(size / BLOCK_BYTES);
    this.blockCount = 2 ** Math.ceil(Math.log2(this.lastBlock + 1));
    /** @type {number[][]} by block: the ids in its bucket, and the origins of its bytes that are gone */
    this.buckets = Array.from({ length: this.blockCount }, () => []);
    this.gone = this.buckets.map(() => /** @type {number[]} */ ([]));
    this.sums = this.buckets.map(() => 0);
    this.recent = { number: 0, start: 0 };
    origins.forEach((origin, id) => this.buckets[Math.floor(origin / BLOCK_BYTES)].push(id));
  }

  /** @typedef {{number: number, start: number}} Block */

  /** @param {Block} block @returns {Block} */
  nextBlock({ number, start }) {
    return { number: number + 1, start: start + BLOCK_BYTES - this.gone[number].length };
  }

  /** @param {Block} block @param {number} origin @returns {number} */
  positionInBlock({ number, start }, origin) {
    return start + (origin % BLOCK_BYTES) - this.gone[number].filter((byte) => byte < origin).length;
  }

  /** @returns {Visit} */
  findSection() {
    return { key: "block0", note: "The call counts from the section's start, which is in block 0." };
  }

  /** @param {number} position @param {Visit[]} touches @returns {Block} the one that holds it now */
  blockOfPosition(position, touches) {
    if (this.recent.start <= position && position < this.nextBlock(this.recent).start) {
      touches.push({ key: `block${this.recent.number}`, note: "The same block as last time: no sums are needed." });
      return this.recent;
    }
    const also = this.recent.start <= position ? [`block${this.recent.number}`] : [];
    let block = { number: 0, start: 0 };
    for (let step = this.blockCount / 2; step >= 1; step /= 2) {
      const number = block.number + step;
      const start = block.start + step * BLOCK_BYTES - this.sums[number];
      const way = start <= position ? "go there" : "too far";
      touches.push({ key: `sum${number}`, also, note: `These blocks have lost ${this.sums[number]} bytes, so block ${number} starts at ${start}: ${way}.` });
      if (start <= position) block = { number, start };
    }
    return (this.recent = block);
  }

  /** @param {number} from @param {number} to @returns {Work} */
  find(from, to) {
    const touches = [this.findSection()];
    // An item whose own byte was cut may be filed in an earlier block, so start a byte early.
    let block = from > 0 ? this.blockOfPosition(from - 1, touches) : { number: 0, start: 0 };
    for (; block.start < to && block.number <= this.lastBlock; block = this.nextBlock(block)) {
      const bucket = this.buckets[block.number];
      touches.push({ key: `block${block.number}`, note: `Hash the key “block ${block.number}”: ${bucket.length > 0 ? "here is its bucket" : "it has no items"}.` });
      for (const id of bucket) {
        const position = this.positionInBlock(block, this.origins[id]);
        const note = `${nameOf(id)}'s origin ${this.origins[id]}, less ${this.origins[id] - position} bytes cut before it, is ${position}.`;
        touches.push({ key: `item${id}`, note });
        if (position >= from) return compareWithEnd(touches, id, position, to);
      }
    }
    touches[touches.length - 1].note += block.start < to ? " No block is left." : ` The next block starts at ${block.start}, and the window ends before ${to}.`;
    return { answer: null, touches };
  }

  /** @param {number} id @returns {Work} */
  position(id) {
    const origin = this.origins[id];
    const number = Math.floor(origin / BLOCK_BYTES);
    const touches = [this.findSection(), { key: `item${id}`, note: `${nameOf(id)}'s origin is ${origin}, in block ${number}.` }];
    const block = number === this.recent.number ? this.recent : { number, start: number * BLOCK_BYTES };
    for (let entry = number; entry > 0 && block !== this.recent; entry &= entry - 1) {
      block.start -= this.sums[entry];
      touches.push({ key: `sum${entry}`, note: `Take off the ${this.sums[entry]} bytes that these blocks have lost.` });
    }
    const answer = this.positionInBlock(block, origin);
    touches.push({ key: `block${number}`, note: `Take off what its own block has lost before it: ${answer}.` });
    return { answer, touches };
  }

  /** @param {number} from @param {number} to @returns {Work} */
  cut(from, to) {
    const touches = [this.findSection()];
    const block = this.blockOfPosition(from, touches);
    /** @type {Set<number>} */
    const changed = new Set();
    const lost = new Map(); // bytes, by block
    for (let origin = block.number * BLOCK_BYTES, position = block.start; position < to; origin++) {
      const number = Math.floor(origin / BLOCK_BYTES);
      lost.set(number, lost.get(number) ?? 0);
      if (this.gone[number].includes(origin) || position++ < from) continue;
      this.gone[number].push(origin);
      lost.set(number, lost.get(number) + 1);
      for (let entry = number + 1; entry < this.blockCount; entry += entry & -entry) {
        this.sums[entry]++;
        changed.add(entry);
      }
    }
    for (const [number, bytes] of lost)
      touches.push({ key: `block${number}`, note: `Note that block ${number} loses ${bytes} of its bytes. No key changes.` });
    for (const entry of changed)
      touches.push({ key: `sum${entry}`, note: `This sum covers the cut, and becomes ${this.sums[entry]}. No key changes.` });
    return { answer: null, touches };
  }

  /** @returns {Cell[]} each sum above the blocks that it covers, and each block above its bucket */
  cells() {
    const width = 1 / this.blockCount;
    const height = 2 / Math.log2(this.blockCount);
    return this.buckets.flatMap((bucket, number) => {
      const covered = number & -number;
      const lost = this.gone[number].length;
      const sum = { key: `sum${number}`, left: (number - covered) * width, width: covered * width,
        row: 2 - height * Math.log2(2 * covered), height, lines: [`Σ ${this.sums[number]}`] };
      const block = { key: `block${number}`, left: number * width, width, row: 2, height: 1,
        lines: [`block ${number}`, `${lost} cut`], brief: [`${number}`, `${lost} cut`], isEmpty: bucket.length === 0 };
      const entries = bucket.map((id, at) =>
        itemCell(id, this.origins.length, 3.3, this.origins[id], at > 0 ? `item${id - 1}` : block.key));
      return [...(number > 0 ? [sum] : []), block, ...entries];
    });
  }
}

/**
 * An item is an interval of one byte. `maxEnd` is the furthest end in its subtree, from its own start.
 * @typedef {{id: number, offset: number, maxEnd: number, left: ?TreeNode, right: ?TreeNode, parent: ?TreeNode}} TreeNode
 */

/** @type {function(?TreeNode): number} from the start of the child's parent */
const maxEndOf = (child) => (child ? child.offset + child.maxEnd : -Infinity);

/** @type {function(TreeNode): string} */
const offsetOf = ({ offset, parent }) => (offset < 0 ? `−${-offset}` : `${parent ? "+" : ""}${offset}`);

/** @type {function(...?TreeNode): string[]} */
const keysOf = (...nodes) => nodes.flatMap((node) => (node ? [`item${node.id}`] : []));

/** tree.c: each node holds its offset from its parent. It is built balanced, so nothing rotates. */
class TreeIndex {
  /** @param {number[]} positions */
  constructor(positions) {
    /** @type {TreeNode[]} by id */
    this.nodes = positions.map((_, id) => ({ id, offset: 0, maxEnd: 1, left: null, right: null, parent: null }));
    /** @type {function(number, number, ?TreeNode): ?TreeNode} */
    const build = (first, end, parent) => {
      if (first === end) return null;
      const node = this.nodes[(first + end) >> 1];
      node.parent = parent;
      node.offset = positions[node.id] - (parent ? positions[parent.id] : 0);
      node.left = build(first, node.id, node);
      node.right = build(node.id + 1, end, node);
      node.maxEnd = Math.max(1, maxEndOf(node.right));
      return node;
    };
    this.root = build(0, positions.length, null);
  }

  /** @param {number} from @param {number} to @returns {Work} */
  find(from, to) {
    /** @type {Visit[]} */
    const touches = [];
    for (let node = this.root, start = 0; node !== null; ) {
      const sum = `${nameOf(node.id)} is at ${node.parent ? `${start} ${offsetOf(node).replace(/\d/, " $&")} = ` : ""}${start + node.offset}`;
      const key = `item${node.id}`;
      const also = keysOf(node.left); // it knows how far the left subtree reaches
      start += node.offset;
      if (start + maxEndOf(node.left) > from) {
        touches.push({ key, also, note: `${sum}, and its left child says that an item on that side reaches ${from}: go left.` });
        node = node.left;
      } else if (start >= from) {
        touches.push({ key, also, note: `${sum}, and is the first item not before ${from}.` });
        return compareWithEnd(touches, node.id, start, to);
      } else {
        touches.push({ key, also, note: `${sum}, which is before ${from}${node.right ? ": go right" : ", and no item lies to its right"}.` });
        node = node.right;
      }
    }
    return { answer: null, touches };
  }

  /** @param {number} id @returns {Work} */
  position(id) {
    const touches = [];
    let answer = 0;
    for (let node = /** @type {?TreeNode} */ (this.nodes[id]); node !== null; node = node.parent) {
      answer += node.offset;
      touches.push({ key: `item${node.id}`, note: `Add the offsets up to the root: with ${nameOf(node.id)}'s ${offsetOf(node)} they make ${answer}.` });
    }
    return { answer, touches };
  }

  /** @param {number} from @param {number} to @returns {Work} */
  cut(from, to) {
    /** @type {Visit[]} */
    const touches = [];
    /** @type {function(?TreeNode, number, number): void} given its parent's start before and after */
    const visit = (node, parentBefore, parentAfter) => {
      if (node === null) return;
      const before = parentBefore + node.offset;
      const after = positionAfterCut(before, from, to);
      const visitsLeft = before > from || before + maxEndOf(node.left) > from;
      const old = offsetOf(node);
      node.offset = after - parentAfter;
      const place = after < before ? `moves from ${before} to ${after}` : `stays at ${before}`;
      const offset = old === offsetOf(node) ? `${after < before ? " with its parent" : ""}, and keeps its offset`
        : `${after < before ? "" : " while its parent moves"}, so its offset goes from ${old} to ${offsetOf(node)}`;
      const subtree = before >= to && node.right ? " Its right subtree moves with it." : !visitsLeft && node.left ? " Its left subtree stays too." : "";
      // Both children are read, to work out the node's height and furthest end anew.
      touches.push({ key: `item${node.id}`, also: keysOf(node.left, node.right), note: `${nameOf(node.id)} ${place}${offset}.${subtree}` });
      if (visitsLeft) visit(node.left, before, after);
      if (before < to) visit(node.right, before, after);
      node.maxEnd = Math.max(1, maxEndOf(node.right));
    };
    visit(this.root, 0, 0);
    return { answer: null, touches };
  }

  /** @returns {Cell[]} in the items' order from left to right; two of one level are never neighbours */
  cells() {
    const slots = this.nodes.length + 1;
    const pitch = 5.6 / Math.ceil(Math.log2(slots));
    /** @type {function(TreeNode): number} */
    const depthOf = (node) => (node.parent ? 1 + depthOf(node.parent) : 0);
    return this.nodes.map((node) => ({ key: `item${node.id}`, left: node.id / slots, width: 2 / slots,
      row: depthOf(node) * pitch, height: pitch / 1.12, lines: [nameOf(node.id), offsetOf(node)], parent: `item${node.parent?.id}` }));
  }
}
