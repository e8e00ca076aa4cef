// The queries. None waits, so all answer at once.
import {
  type Box, core, getPosition, ids, NO_LIMIT, numbers, Outcome, packNodes, type Query, setPosition,
  Slot, whole,
} from './native';
import { ask, type Options } from './options';
import type {
  Answer, Hit, MeshPath, Nodes, NodeState, Path, Place, Position, Reached, Route, Source, Status,
} from './types';

const STATUSES = [
  'ok', 'partial', 'unreachable', 'start_blocked', 'goal_blocked', 'over_limit', 'over_budget',
  'short_buffer', 'cut',
] as const;
const SOURCES: Source[] = ['none', 'line', 'matrix', 'search', 'bstar'];
const enum Code { Ok, Partial, ShortBuffer = 7, Cut }

/** A pathshm_place and a pathshm_reached, in doubles. */
const PLACE = 4, REACHED = 2;

/** Where answers are written before they are copied out. It grows to the longest. */
let room = new Float64Array(4096);

const statusOf = (code: number): Status => STATUSES[code] as Status;

function answer<Value>(code: number, value: Value, found = code <= Code.Partial): Answer<Value> {
  return { status: statusOf(code), value: found ? value : undefined };
}

function routeOf(code: number, from = numbers, stamps = ids, at: number = Slot.Found): Route {
  const exists = code <= Code.Partial || code === Code.ShortBuffer;
  return {
    status: STATUSES[code],
    length: exists ? from[at + Outcome.Length] : 0,
    cost: exists ? from[at + Outcome.Value] : Infinity,
    source: SOURCES[from[at + Outcome.Source]],
    target: from[at + Outcome.Target],
    expanded: from[at + Outcome.Expanded],
    stamp: stamps[at + Outcome.Stamp],
  };
}

/** Asks until the room holds the answer, whose items are `size` doubles each. */
function withRoom(size: number, query: () => number): number {
  for (;;) {
    const code = query();
    if (code !== Code.ShortBuffer) return code;
    room = new Float64Array(Math.ceil(1.25 * size * numbers[Slot.Found + Outcome.Length]));
  }
}

function setEnds(from: Position, to: Position = from): void {
  setPosition(numbers, Slot.From, from);
  setPosition(numbers, Slot.To, to);
}

const foundPlace = (): Place => ({ at: getPosition(numbers, Slot.From), node: numbers[Slot.Found] });

export abstract class Queries {
  /** @internal */
  protected abstract readonly handle: Box;

  /** Writes a path to the buffer, both ends included. info().nodes is always room enough. */
  pathInto(from: number, to: number, buffer: Uint32Array, options?: Options): Route {
    return routeOf(ask(core.path, this.handle, options, from, to, buffer));
  }

  #path(query: Query, from: number, to: unknown, options?: Options): Path {
    const route = routeOf(withRoom(0.5, () =>
      ask(query, this.handle, options, from, to, new Uint32Array(room.buffer))));
    return Object.assign(route, { nodes: new Uint32Array(room.buffer, 0, route.length).slice() });
  }

  /** A path in an array of its own. */
  path(from: number, to: number, options?: Options): Path {
    return this.#path(core.path, from, to, options);
  }

  /** The path to the cheapest target, the first of equals. */
  nearest(from: number, targets: Nodes, options?: Options): Path {
    return this.#path(core.nearest, from, packNodes(targets), options);
  }

  #number(query: Query, options?: Options, first?: unknown, second?: unknown): Answer<number> {
    const code = ask(query, this.handle, options, first, second);
    return answer(code, numbers[Slot.Found]);
  }

  /** A path's cost alone. */
  distance(from: number, to: number, options?: Options): Answer<number> {
    return this.#number(core.distance, options, from, to);
  }

  /** The node after the start, or the start itself on arrival. */
  nextStep(from: number, to: number, options?: Options): Answer<number> {
    return this.#number(core.nextStep, options, from, to);
  }

  /** One of the nodes that flood() would give. One seed gives one node. */
  randomReachable(from: number, seed: number | bigint, options?: Options): Answer<number> {
    return this.#number(core.randomReachable, options, from, BigInt(seed));
  }

  /** The status that distance() would give. */
  reachable(from: number, to: number, options?: Options): Status {
    return statusOf(ask(core.reachable, this.handle, options, from, to));
  }

  /** Whether the line between two cells is clear of closed cells, corners and fences. */
  lineOfSight(from: number, to: number, options?: Options): boolean {
    return ask(core.lineOfSight, this.handle, options, from, to) === Code.Ok;
  }

  /** The cost to each target, or -1. */
  distances(from: number, targets: Nodes, options?: Options): Answer<Float64Array> {
    const costs = new Float64Array(targets.length);
    return answer(ask(core.distances, this.handle, options, from, packNodes(targets), costs), costs);
  }

  /** Every node within maxCost of any source, cheapest first. */
  flood(sources: Nodes, options?: Options): Answer<Reached[]> {
    const starts = packNodes(sources);
    const code = withRoom(REACHED, () => ask(core.flood, this.handle, options, starts, undefined, room));
    const nodes = new Uint32Array(room.buffer);
    const length = code === Code.Ok ? numbers[Slot.Found + Outcome.Length] : 0;
    return answer(code, Array.from({ length }, (_, i) =>
      ({ node: nodes[2 * REACHED * i], next: nodes[2 * REACHED * i + 1], cost: room[REACHED * i + 1] })));
  }

  #pairs(query: Query, pairs: Nodes, options: Options | undefined, into: unknown, more?: unknown): Int32Array {
    const codes = new Int32Array(pairs.length >> 1);
    ask(query, this.handle, options, packNodes(pairs), codes, into, more);
    return codes;
  }

  /** For starts and goals in turn: each pair's cost, or -1. */
  pairDistances(pairs: Nodes, options?: Options): { costs: Float64Array; statuses: Status[] } {
    const costs = new Float64Array(pairs.length >> 1);
    return { costs, statuses: Array.from(this.#pairs(core.pairDistances, pairs, options, costs), statusOf) };
  }

  /** Each pair's next step, or NO_NODE. */
  pairNextSteps(pairs: Nodes, options?: Options): { steps: Uint32Array; statuses: Status[] } {
    const steps = new Uint32Array(pairs.length >> 1);
    return { steps, statuses: Array.from(this.#pairs(core.pairNextSteps, pairs, options, steps), statusOf) };
  }

  /** Each pair's path. Their nodes are parts of one array. */
  pairPaths(pairs: Nodes, options?: Options): Path[] {
    const outcomes = new Float64Array((pairs.length >> 1) * Outcome.Size);
    const stamps = new BigUint64Array(outcomes.buffer);
    for (let capacity = 128 * pairs.length; ;) {
      const nodes = new Uint32Array(capacity);
      let used = 0;
      const paths = Array.from(this.#pairs(core.pairPaths, pairs, options, nodes, outcomes), (code, i) => {
        const route = routeOf(code, outcomes, stamps, i * Outcome.Size);
        return Object.assign(route, { nodes: nodes.subarray(used, used += route.length) });
      });
      if (used <= capacity) return paths;
      capacity = used + (used >> 3);
    }
  }

  #firstCut(query: Query, steps: unknown, held?: { stamp: bigint }, options?: Options): number | undefined {
    if (ask(query, this.handle, options, steps, held?.stamp ?? 0n) !== Code.Ok) return numbers[Slot.Found];
    if (held) held.stamp = ids[Slot.Found + Outcome.Stamp];
    return undefined;
  }

  /**
   * The index of the first node of a held path that can't be entered, if any. With its route, whose
   * stamp this renews, that is almost free while the map has not changed.
   */
  firstCut(nodes: Nodes, route?: { stamp: bigint }, options?: Options): number | undefined {
    return this.#firstCut(core.checkPath, packNodes(nodes), route, options);
  }

  /** Reads a node back, in the views and the profile of the options. */
  nodeState(node: number, options?: Options): NodeState {
    return ask(core.nodeState, this.handle, options, node);
  }

  #meshPath(query: Query, targets: Float64Array | undefined, options?: Options): MeshPath {
    const route = routeOf(withRoom(PLACE, () => ask(query, this.handle, options, undefined, targets, room)));
    const words = new Uint32Array(room.buffer);
    const corners = Array.from({ length: route.length }, (_, i) =>
      ({ at: getPosition(room, PLACE * i), node: words[2 * PLACE * i + 6], link: words[2 * PLACE * i + 7] }));
    return Object.assign(route, { corners });
  }

  /** The corners of the taut path over a mesh. The other mesh queries are like their namesakes too. */
  meshPath(from: Position, to: Position, options?: Options): MeshPath {
    setEnds(from, to);
    return this.#meshPath(core.meshPath, undefined, options);
  }

  meshNearest(from: Position, targets: readonly Position[], options?: Options): MeshPath {
    const packed = new Float64Array(3 * targets.length);
    targets.forEach((target, i) => setPosition(packed, 3 * i, target));
    setEnds(from);
    return this.#meshPath(core.meshNearest, packed, options);
  }

  meshDistance(from: Position, to: Position, options?: Options): Answer<number> {
    setEnds(from, to);
    return this.#number(core.meshDistance, options);
  }

  meshReachable(from: Position, to: Position, options?: Options): Status {
    setEnds(from, to);
    return statusOf(ask(core.meshReachable, this.handle, options));
  }

  meshFirstCut(corners: MeshPath['corners'], route?: { stamp: bigint }, options?: Options): number | undefined {
    const packed = new Float64Array(PLACE * corners.length), words = new Uint32Array(packed.buffer);
    corners.forEach(({ at, node, link }, i) => {
      setPosition(packed, PLACE * i, at);
      words.set([whole(node, 'bad_node'), link], 2 * PLACE * i + 6);
    });
    return this.#firstCut(core.meshCheckPath, packed, route, options);
  }

  /** The nearest open node of any map, or on a mesh the nearest point of an open polygon. */
  locate(at: Position, options?: Options): Answer<Place> {
    setEnds(at);
    return answer(ask(core.locate, this.handle, options), foundPlace());
  }

  /** A reachable point of a mesh within the radius, which may be infinite. */
  randomPoint(from: Position, radius: number, seed: number | bigint, options?: Options): Answer<Place> {
    setEnds(from);
    return answer(ask(core.randomPoint, this.handle, options, Math.min(radius, NO_LIMIT), BigInt(seed)), foundPlace());
  }

  /** Walks straight over a mesh. The status is 'ok' if it arrives, and 'cut' if it is stopped. */
  raycast(from: Position, to: Position, options?: Options): Answer<Hit> {
    setEnds(from, to);
    const code = ask(core.raycast, this.handle, options);
    const fraction = numbers[Slot.Found + Outcome.Length], normal = getPosition(numbers, Slot.To);
    return answer(code, { ...foundPlace(), fraction, normal }, code === Code.Ok || code === Code.Cut);
  }

  /** @internal */
  protected tryEdits(edits: Float64Array, places: Nodes, options?: Options): Answer<number> {
    const code = ask(core.wouldCut, this.handle, options, edits, packNodes(places));
    return answer(code, numbers[Slot.Found], code === Code.Cut);
  }
}
