// What the table of cases can't show: the event loop, threads, and closing.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { stat } from 'node:fs/promises';
import { afterEach, beforeEach, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import * as pathshm from 'pathshm';

const name = `node-test-${process.pid}`;
const rebuild = (width: number, keepEdits = false) =>
  pathshm.build(name, { cells: new Uint8Array(3 * width).fill(1), width, replace: true, keepEdits });
let cache: pathshm.Cache;

async function startWorker(script: string): Promise<Worker> {
  const worker = new Worker(`
    const cache = require(${JSON.stringify(fileURLToPath(import.meta.resolve('pathshm')))})
      .attach('${name}', { write: true });
    const ready = () => require('node:worker_threads').parentPort.postMessage('ready');
    ${script}`, { eval: true });
  await once(worker, 'message');
  return worker;
}

beforeEach(async () => {
  await rebuild(10_000);
  cache = pathshm.attach(name, { write: true });
});

afterEach(() => {
  cache.close();
  return pathshm.destroy(name);
});

test('long answers find room', () => {
  assert.equal(cache.pathInto(0, 9999, new Uint32Array(5)).status, 'short_buffer');
  assert.equal(cache.path(0, 9999).nodes.at(-1), 9999);
  assert.deepEqual(cache.pairPaths([0, 9999, 0, 2]).map(({ nodes }) => nodes.at(-1)), [9999, 2]);
  assert.equal(cache.flood([0]).value?.length, 30_000);
});

test('waits leave the event loop and its threads to others', async () => {
  const since = cache.state();
  const waits = Array.from({ length: 5 }, () => cache.wait(since, 60_000));
  await stat('.');
  await cache.block([1, 1]);
  assert.deepEqual(await Promise.all(waits), Array(5).fill(true));
  assert.equal(await cache.wait(cache.state(), 1), false);
});

test('syncs that wait hold up neither files nor repair', async () => {
  await cache.block([1, 1]);
  const syncs = Array.from({ length: 8 }, () => cache.sync());
  await stat('.');
  await cache.repair(); // behind them, it would come only after they had missed a repairer
  await Promise.all(syncs);
  assert.equal(cache.stats().pendingEdits, 0);
});

test('a worker may end in the middle of its waits', async () => {
  const worker = await startWorker(
    'for (let i = 0; i < 4; i++) cache.wait(cache.state(), 60_000); setImmediate(ready);');
  assert.equal(await worker.terminate(), 1);
  assert.equal(cache.distance(0, 2).value, 2);
});

test('closing ends a wait, and later calls fail', async () => {
  const view = cache.view(), waiting = cache.wait(cache.state(), 60_000);
  view.close();
  assert.throws(() => cache.path(0, 1, { view }), /closed/);
  cache.close();
  await assert.rejects(waiting, /closed/);
  await assert.rejects(cache.block(0), /closed/);
});

test('edits keep their order while a worker fights for the lock', async () => {
  const worker = await startWorker(
    `ready();
    (async () => { for (let i = 0; ; i++) await cache.setCost(1 + i % 2, [0, 2, 5000, 1]); })();`);
  const edits = Array.from({ length: 400 }, (_, i) => i % 2 ? cache.uncover(7) : cache.cover(7));
  const versions = await Promise.all(edits).finally(() => worker.terminate());
  assert.deepEqual(versions, [...versions].sort((a, b) => a - b));
  assert.equal(cache.nodeState(7).covers, 0);
});

test('numbers of a replaced map are refused', async () => {
  const door = cache.node([1, 1]);
  await rebuild(20_000);
  await assert.rejects(cache.block(door), { code: 'gone' });
  cache.renumber();
  await cache.block(cache.node([1, 1]));
  assert.deepEqual(cache.edits().changes.map(({ node }) => node), [20_001]);
});

test('edits by cell find their place while the width keeps changing', async () => {
  let building = true, covers = 0;
  const builds = (async () => {
    for (let turn = 0; turn < 10; turn++) await rebuild(20 + turn, true);
  })().finally(() => building = false);
  for (; building && covers < 30_000; covers++) {
    await cache.cover([5, 2]);
    await new Promise(setImmediate);
  }
  await builds;
  assert.deepEqual(cache.edits().changes.map((change) => [change.node, change.covers]),
    [[cache.node([5, 2]), covers]]);
});

test('mistakes are thrown', async () => {
  for (const node of [-1, 0.5, 2 ** 32, NaN]) {
    assert.throws(() => cache.path(0, node), { code: 'bad_node' });
    assert.throws(() => cache.path(0, 1, { avoid: [node] }), { code: 'bad_node' });
  }
  assert.throws(() => cache.path(0, 1, { maxCots: 1 } as pathshm.Options), /maxCots/);
  assert.throws(() => cache.pathInto(0, 1, [] as unknown as Uint32Array), TypeError);
  await assert.rejects(cache.setCost(256, 0), /1 to 255/);
  await assert.rejects(pathshm.build(name, { data: '..', colour: 1 } as pathshm.MapSource), /colour/);
});
