// Holds a model of the study's page to a C back end, on seeded random calls: to its answers, and
// to the nodes, blocks and sums that it touches.
//
//   node study_models.js CLASS PROGRAM      PROGRAM is index_calls.c, linked with the back end
"use strict";

const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const vm = require("node:vm");

const [className, program] = process.argv.slice(2);
const source = fs.readFileSync(`${__dirname}/../../benchmarks/study/ideas/indexes/models.js`, "utf8");
const Model = vm.runInThisContext(`${source}; ${className}`);

let seed = 2008;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

/** The order of insertion in which the C tree never rotates, and so has the model's shape. */
function levelByLevel(count) {
  const ranges = [[0, count]];
  for (const [first, end] of ranges) {
    const middle = (first + end) >> 1;
    ranges.push(...[[first, middle], [middle + 1, end]].filter(([from, to]) => from < to));
  }
  return ranges.map(([first, end]) => (first + end) >> 1);
}

const calls = [];
const expected = [];
for (let trial = 0; trial < 200; trial++) {
  // From crowded, where cuts soon put several items on one byte, to mostly empty blocks.
  let size = 2 + below([40, 600, 9000][trial % 3]);
  const positions = [...new Set(Array.from({ length: 1 + below(50) }, () => below(size + 1)))].sort((a, b) => a - b);
  const model = new Model(positions, size);
  const keys = new Set(model.cells().map((cell) => cell.key));
  calls.push(`n ${positions.length} ${size}`, ...levelByLevel(positions.length).map((id) => `i ${id} ${positions[id]}`));
  for (let count = 0; count < 60; count++) {
    const from = below(size + 2);
    const to = from + 1 + below([4, 150][below(2)]);
    const id = below(positions.length);
    const kind = "fpc"[below(to <= size && to - from < size ? 3 : 2)];
    const { answer, touches } = kind === "f" ? model.find(from, to) : kind === "p" ? model.position(id) : model.cut(from, to);
    calls.push(`${kind} ${kind === "p" ? id : from} ${to}`);
    if (kind === "c") size -= to - from;
    const touched = new Set(touches.flatMap(({ key, also = [] }) => [key, ...also]).filter((key) => key !== ""));
    assert.ok([...touched].every((key) => keys.has(key)), `${calls.at(-1)} touches what is not drawn`);
    expected.push({ call: calls.at(-1), words: [`${answer ?? -1}`, ...touched].sort() });
  }
}
const printed = execFileSync(program, { input: `${calls.join("\n")}\n`, encoding: "utf8", maxBuffer: Infinity }).split("\n");
expected.forEach((wanted, at) => assert.deepEqual({ call: wanted.call, words: [...new Set(printed[at].trim().split(" "))].sort() }, wanted));
