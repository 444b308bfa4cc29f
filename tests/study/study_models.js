// Holds a model of the study's page to a C back end, on seeded random calls.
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

const calls = [];
const answers = [];
for (let trial = 0; trial < 200; trial++) {
  // From crowded, with several items on one byte, to mostly empty blocks.
  let size = 2 + below([40, 600, 9000][trial % 3]);
  const positions = Array.from({ length: 1 + below(50) }, () => below(size + 1)).sort((a, b) => a - b);
  const model = new Model(positions, size);
  const keys = new Set(model.cells().map((cell) => cell.key));
  calls.push(`n ${positions.length} ${size}`, ...positions.map((position, id) => `i ${id} ${position}`));
  for (let count = 0; count < 60; count++) {
    const from = below(size + 2);
    const to = from + 1 + below([4, 150][below(2)]);
    const id = below(positions.length);
    const kind = "fpc"[below(to <= size && to - from < size ? 3 : 2)];
    const { answer, touches } = kind === "f" ? model.find(from, to) : kind === "p" ? model.position(id) : model.cut(from, to);
    calls.push(`${kind} ${kind === "p" ? id : from} ${to}`);
    if (kind === "c") size -= to - from;
    else answers.push(answer ?? -1);
    assert.ok(touches.length > 0 && touches.every(({ key }) => keys.has(key)), `${calls.at(-1)} touches what is not drawn`);
  }
}
const printed = execFileSync(program, { input: `${calls.join("\n")}\n`, encoding: "utf8" });
assert.deepEqual(answers, printed.trim().split("\n").map(Number));
