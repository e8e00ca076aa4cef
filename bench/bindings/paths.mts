// The Node side of run.
import { readFileSync } from 'node:fs';
import * as pathshm from 'pathshm';

const [name, seconds, profile] = process.argv.slice(2);
const cache = pathshm.attach(name), options = profile ? { profile } : undefined;
const ends = readFileSync(0, 'utf8').trim().split(/\s/).map(Number);
const buffer = new Uint32Array(4096);
let best = Infinity, nodes = 0;
for (const end = performance.now() + 1000 * Number(seconds); performance.now() < end;) {
  const began = performance.now();
  nodes = 0;
  for (let i = 0; i < ends.length; i += 2) {
    nodes += cache.pathInto(ends[i], ends[i + 1], buffer, options).length;
  }
  best = Math.min(best, performance.now() - began);
}
console.log(`${best / 1000} ${nodes} -1`);
