// The addon in native/, and the numbers that are exchanged with it.
import type * as types from './types';

declare function require(file: string): unknown;

/** A handle, a view or a memory of the library's. */
export type Box = object;

/** After the handle come four arguments of its own, and then its options if it has any. */
export type Query<Answer = number> = (handle: Box, ...rest: unknown[]) => Answer;

export const enum Job {
  Apply, CreateView, DestroyView, Sync, Wait, Repair, RepairWait, Check, Fix, Save, Destroy,
}

export type JobArguments = [
  kind: Job, text?: string, generation?: bigint, version?: bigint, seconds?: number,
  edits?: Float64Array,
];

interface Records {
  info: types.Info; stats: types.Stats; frame: types.Frame; state: types.State;
  mesh_info: types.MeshInfo; relay: types.Relay;
}

type Queries = Record<
  | 'path' | 'nearest' | 'distance' | 'nextStep' | 'reachable' | 'lineOfSight' | 'distances'
  | 'flood' | 'randomReachable' | 'checkPath' | 'wouldCut' | 'pairDistances' | 'pairNextSteps'
  | 'pairPaths' | 'meshPath' | 'meshNearest' | 'meshDistance' | 'meshReachable' | 'meshCheckPath'
  | 'locate' | 'randomPoint' | 'raycast', Query>;

interface Core extends Queries {
  version: string;
  exchange: ArrayBuffer;
  nodeState: Query<types.NodeState>;
  caches(): string[];
  attach(name: string, access: number): Box;
  clone(handle: Box, patience: number): Box;
  createView(handle: Box): Box;
  createMemory(trips: number): Box;
  close(box: Box): void;
  record<Name extends keyof Records>(handle: Box, name: Name): Records[Name];
  generation(handle: Box): bigint;
  profile(handle: Box, index: number): types.Profile;
  polygon(handle: Box, node: number): types.Polygon;
  parse(handle: Box, name: string): number;
  nodeName(handle: Box, node: number): string;
  fences(handle: Box, node: number): number[];
  arcs(handle: Box, node: number): { to: number; weight: number }[];
  select(handle: Box, what: number): number[];
  changes(handle: Box, generation?: bigint, version?: bigint): types.Changes;
  namedViews(handle: Box): string[];
  viewApply(handle: Box, view: Box, edits: Float64Array): void;
  viewAvoid(handle: Box, view: Box, nodes: Uint32Array): void;
  viewClear(view: Box): void;
  runNow(handle: Box, ...job: JobArguments): number;
  runLater(handle: Box | undefined, ...job: JobArguments): Promise<number>;
}

interface Builder {
  build(settings: unknown[]): Promise<[summary: string, warnings: string, dropped: string]>;
}

export const core = require('./core.node') as Core;
export const loadBuilder = (): Builder => require('./builder.node') as Builder;

/** The struct `exchange` of native/call.h. */
export const enum Slot {
  Flags, Mode, Shape, MaxCost, Budget, Range, Reach, From = Reach + 3, To = From + 3, Found = To + 3,
}

/** Its struct `outcome`. */
export const enum Outcome { Value, Length, Source, Target, Expanded, Stamp, Size }

export const numbers = new Float64Array(core.exchange);
export const ids = new BigUint64Array(core.exchange);
export const NO_LIMIT = 1e300;
export const LATEST = 2n ** 64n - 1n;

export function failure(code: types.ErrorCode, message: string): Error {
  return Object.assign(new Error(message), { code });
}

export function hasCode(error: unknown, code: types.ErrorCode): boolean {
  return (error as { code?: unknown }).code === code;
}

/** A typed array would wrap or round what is not one. */
export function whole(value: number, code: types.ErrorCode = 'bad_argument'): number {
  if (typeof value !== 'number' || value >>> 0 !== value) {
    throw failure(code, `${String(value)} is not a whole number from 0 to 2^32 - 1`);
  }
  return value;
}

export function packNodes(nodes: types.Nodes): Uint32Array {
  return nodes instanceof Uint32Array ? nodes : Uint32Array.from(nodes, (n) => whole(n, 'bad_node'));
}

export function setPosition(into: Float64Array, at: number, position: types.Position): void {
  for (let axis = 0; axis < 3; axis++) {
    if (typeof position[axis] !== 'number') throw new TypeError('a position is [x, y, z]');
    into[at + axis] = position[axis];
  }
}

export function getPosition(from: Float64Array, at: number): types.Position {
  return [from[at], from[at + 1], from[at + 2]];
}
