// Plays cases.txt through the Node binding.
import { readFileSync } from 'node:fs';
import * as pathshm from 'pathshm';

const [name, saved] = process.argv.slice(2);
const memory = new pathshm.Memory();
let cache: pathshm.Cache, view: pathshm.View, state: pathshm.State;

const numbers = (text: string) => text.split(',').map(Number);
const position = (text: string) => numbers(text) as unknown as pathshm.Position;
const node = (word: string) => cache.node(place(word));
const nodes = (word: string) => word.split('/').map(node);
const named = (number: number) => cache.nodeName(number);

function place(word: string): pathshm.Where {
  const [kind, at, extent] = word.split(':');
  if (at) return kind === 'link' ? { link: position(at) } : { at: position(at), extent: position(extent) };
  return word.includes(',') ? position(word) : word;
}

function option(key: string, value: string): unknown {
  if (key === 'view' || key === 'memory') return { view, memory }[key];
  if (key === 'avoid') return nodes(value);
  if (key === 'profiles') return value.split('/');
  if (key === 'reach') return position(value);
  return key === 'walls' || isNaN(Number(value)) ? value : Number(value);
}

function answer<Value>({ status, value }: pathshm.Answer<Value>, show: (value: Value) => unknown) {
  return [status, value === undefined ? [] : show(value)];
}

function route(found: pathshm.Path | pathshm.MeshPath) {
  const steps = 'nodes' in found ? Array.from(found.nodes, named)
    : found.corners.map(({ at, link }) => [at, link & 1 ? 'link' : []]);
  return [found.status, found.length ? [found.cost, steps] : []];
}

async function build(options: pathshm.MapSource & pathshm.BuildOptions) {
  const { dropped } = await pathshm.build(name, { ...options, replace: true });
  cache ??= pathshm.attach(name, { write: true });
  view ??= cache.view();
  return ['ok', dropped.length];
}

function follow({ changes, state: after }: pathshm.Changes) {
  state = after;
  return [after.version, changes.map(({ kind }) => kind)];
}

async function play([verb, a, b, c, d]: string[], o: pathshm.Options & { oneWay?: boolean }): Promise<unknown> {
  const mesh = a?.split(',').length === 3;
  switch (verb) {
    case 'build': return build({ ...o, file: a });
    case 'mesh': return build({
      ...o, vertices: numbers(a), indices: numbers(b), sizes: numbers(c), offMeshLinks: numbers(d),
    });
    case 'reload': return cache.save(saved).then(() => build({ file: saved })).then(() => 'ok');
    case 'info': return [cache.info()].map((i) => [i.width, i.height, i.nodes, i.moves, i.profiles]);
    case 'profiles': return cache.profiles().map((p) => [p.name, p.unitSize, p.costs[1], p.byArea]);
    case 'path': return route(mesh ? cache.meshPath(position(a), position(b), o) : cache.path(node(a), node(b), o));
    case 'nearest': {
      const found = mesh ? cache.meshNearest(position(a), b.split('/').map(position), o) : cache.nearest(node(a), nodes(b), o);
      return [route(found), 'target', found.target];
    }
    case 'distance': return answer(mesh ? cache.meshDistance(position(a), position(b), o) : cache.distance(node(a), node(b), o), String);
    case 'reachable': return mesh ? cache.meshReachable(position(a), position(b), o) : cache.reachable(node(a), node(b), o);
    case 'next_step': return answer(cache.nextStep(node(a), node(b), o), named);
    case 'sight': return cache.lineOfSight(node(a), node(b), o);
    case 'distances': return answer(cache.distances(node(a), nodes(b), o), String);
    case 'flood': return answer(cache.flood(nodes(a), o), (reached) => reached.length);
    case 'random': return mesh ? answer(cache.randomPoint(position(a), Infinity, Number(b), o), (found) => found.node)
      : answer(cache.randomReachable(node(a), Number(b), o), named);
    case 'locate': return answer(cache.locate(position(a), o), (found) => named(found.node));
    case 'raycast': return answer(cache.raycast(position(a), position(b), o), (hit) => [hit.fraction, hit.at]);
    case 'polygon': return [cache.polygon(Number(a))].map((p) => [p.vertices.length, p.oneWay, p.userId]);
    case 'pair_distances': {
      const { costs, statuses } = cache.pairDistances(nodes(a), o);
      return statuses.map((status, i) => [status, costs[i] < 0 ? [] : costs[i]]);
    }
    case 'pair_next_steps': {
      const { steps, statuses } = cache.pairNextSteps(nodes(a), o);
      return statuses.map((status, i) => [status, steps[i] === pathshm.NO_NODE ? [] : named(steps[i])]);
    }
    case 'pair_paths': return cache.pairPaths(nodes(a), o).map(route);
    case 'fence_would_cut': return cache.wouldCut([{ action: 'close', from: place(a), to: place(b) }], nodes(c)).value ?? 'none';
    case 'would_cut': return cache.wouldCut([{ action: 'block', where: place(a) }], nodes(b), o).value ?? 'none';
    case 'first_cut': return cache.firstCut(nodes(a), undefined, o) ?? 'none';
    case 'node': return [cache.nodeState(node(a), o)].map((n) => [n.open, n.cost, n.covers]);
    case 'arcs': return cache.arcs(node(a)).map(({ to, weight }) => [named(to), weight]);
    case 'fences': return cache.fences(node(a)).map(named);
    case 'edit': {
      const edits = [{ action: a, where: place(b), cost: Number(c) } as pathshm.Edit];
      return o.view ? view.apply(edits) : cache.apply(edits, o);
    }
    case 'arc': return cache.apply([{ action: a, from: place(b), to: place(c), weight: Number(d), ...o } as pathshm.ArcEdit]);
    case 'edits': return follow(cache.edits());
    case 'changes': return follow(cache.changes(state));
    case 'settle':
      await Promise.all([cache.sync(), cache.repair()]);
      return [await cache.check(), cache.stats().pendingEdits];
    case 'named_views': return cache.namedViews();
    case 'avoid': return view.avoid(nodes(a));
    case 'clear_view': return view.clear();
    case 'create_view': return cache.createNamedView(a);
    case 'destroy_view': return cache.destroyNamedView(a);
    case 'close': return cache.close();
  }
  throw new Error(`there is no ${verb}`);
}

for (const line of readFileSync(0, 'utf8').trimEnd().split('\n')) {
  try {
    const options = Array.from(line.matchAll(/ (\w+)=(\S+)/g), ([, key, value]) =>
      [key.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase()), option(key, value)]);
    const said = await play(line.split(' ').filter((word) => !word.includes('=')), Object.fromEntries(options));
    console.log(String(said ?? 'ok'));
  } catch (error) {
    console.log('error', String(error).includes('is closed') ? 'closed' : (error as { code?: string }).code ?? error);
  }
}
await pathshm.destroy(name);
