// A query's options, and the objects that they can name.
import { Lookup } from './edits';
import {
  type Box, core, failure, NO_LIMIT, numbers, packNodes, type Query, setPosition, Slot,
} from './native';
import type { Edit, Nodes, Position } from './types';

/** See pathshm_options. */
export interface Options {
  mode?: 'exact' | 'bstar';
  shape?: 'every_node' | 'turns' | 'any_angle' | 'crossings';
  partial?: boolean;
  leaveBlockedStart?: boolean;
  leaveBlockedArea?: boolean;
  towardSource?: boolean;
  repeatable?: boolean;
  needSight?: boolean;
  rangeFromEdge?: boolean;
  seeBlockedGoal?: boolean;
  maxCost?: number;
  budget?: number;
  range?: number;
  avoid?: Nodes;
  profile?: string;
  namedView?: string;
  view?: View;
  memory?: Memory;
  reach?: Position;
}

/** What B* remembers of about so many trips. */
export class Memory {
  /** @internal */
  readonly box: Box;

  constructor(trips = 64) {
    this.box = core.createMemory(trips);
  }

  close(): void {
    core.close(this.box);
  }
}

/** A private set of edits, from cache.view(). Nothing of it waits. */
export class View {
  /** @internal */
  readonly box: Box;

  /** @internal */
  constructor(private readonly handle: Box, private readonly lookUp: () => Lookup) {
    this.box = core.createView(handle);
  }

  /** Edits the view, whole or not at all. */
  apply(edits: readonly Edit[]): void {
    const places = this.lookUp();
    core.viewApply(this.handle, this.box, places.pack(edits));
    if (places.replaced()) throw failure('gone', 'the map was replaced during this edit; clear the view');
  }

  /** Sets the nodes that every query in this view avoids, such as a tick's units. */
  avoid(nodes: Nodes): void {
    core.viewAvoid(this.handle, this.box, packNodes(nodes));
  }

  /** Forgets the edits and the nodes to avoid. */
  clear(): void {
    core.viewClear(this.box);
  }

  close(): void {
    core.close(this.box);
  }
}

const MODES = ['exact', 'bstar'];
const SHAPES = ['every_node', 'turns', 'any_angle', 'crossings'];
const FLAGS = new Map([
  'partial', 'leaveBlockedStart', 'towardSource', 'repeatable', 'needSight', 'seeBlockedGoal',
  'leaveBlockedArea', 'rangeFromEdge',
].map((name, bit) => [name, 1 << bit]));
const OTHERS = new Set([
  'mode', 'shape', 'maxCost', 'budget', 'range', 'avoid', 'profile', 'namedView', 'view', 'memory',
  'reach',
]);
const DEFAULT_REACH: Position = [0, 0, 0];

function indexOf(words: string[], word = words[0]): number {
  const index = words.indexOf(word);
  if (index < 0) throw failure('bad_argument', `${word} is not one of ${words.join(', ')}`);
  return index;
}

function flagsOf(options: Options): number {
  let flags = 0;
  for (const name in options) {
    const flag = FLAGS.get(name);
    if (flag === undefined && !OTHERS.has(name)) throw new TypeError(`${name} is not an option of a query`);
    if (flag !== undefined && options[name as keyof Options]) flags |= flag;
  }
  return flags;
}

/** @internal */
export function ask<Answer>(
  query: Query<Answer>, handle: Box, options: Options | undefined,
  first?: unknown, second?: unknown, third?: unknown, fourth?: unknown,
): Answer {
  if (options === undefined) return query(handle, first, second, third, fourth);
  const { view, memory, avoid, budget = Infinity } = options;
  if (view !== undefined && !(view instanceof View)) throw new TypeError('a view comes from cache.view()');
  if (memory !== undefined && !(memory instanceof Memory)) throw new TypeError('memory must be a Memory');
  if (!(budget >= 1)) throw failure('bad_argument', 'a budget is at least 1');
  numbers[Slot.Flags] = flagsOf(options);
  numbers[Slot.Mode] = indexOf(MODES, options.mode);
  numbers[Slot.Shape] = indexOf(SHAPES, options.shape);
  numbers[Slot.MaxCost] = Math.min(options.maxCost ?? NO_LIMIT, NO_LIMIT);
  numbers[Slot.Budget] = budget < 2 ** 53 ? budget : 0;
  numbers[Slot.Range] = options.range ?? 0;
  setPosition(numbers, Slot.Reach, options.reach ?? DEFAULT_REACH);
  return query(handle, first, second, third, fourth, view?.box, memory?.box,
    avoid && packNodes(avoid), options.profile, options.namedView);
}
