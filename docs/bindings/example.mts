import * as pathshm from 'pathshm';

await pathshm.build('yard-node', { data: 'S.#G.\n..#..\n.....', replace: true });
const cache = pathshm.attach('yard-node', { write: true });
const start = cache.node([1, 0]), goal = cache.node([3, 0]);
const path = cache.path(start, goal, { shape: 'turns' });
console.log(`${path.status} ${path.cost} ${path.length}`); // ok 6 4

const run = cache.view(); // one dungeon run's doors
run.apply([{ action: 'block', where: [2, 2] }]);
console.log(cache.reachable(start, goal, { view: run })); // unreachable

await cache.cover([3, 1, 2, 2]); // a building, which every process sees
console.log(`${cache.firstCut(path.nodes, path, { shape: 'turns' })}`); // 2
cache.close();
await pathshm.destroy('yard-node');
