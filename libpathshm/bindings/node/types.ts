// What goes into calls and comes out of them. Fields mean what pathshm.h says.

/** The `code` of an Error that the library gives. */
export type ErrorCode =
  | 'bad_argument' | 'bad_node' | 'no_cache' | 'exists' | 'denied' | 'busy' | 'timeout'
  | 'no_repairer' | 'no_memory' | 'no_space' | 'too_large' | 'bad_file' | 'damaged' | 'gone'
  | 'system' | 'conflict' | 'behind';

/** The outcome of a query. */
export type Status =
  | 'ok' | 'partial' | 'unreachable' | 'start_blocked' | 'goal_blocked' | 'over_limit'
  | 'over_budget' | 'cut';

export type Source = 'none' | 'line' | 'matrix' | 'search' | 'bstar';
export type Corners = 'strict' | 'cut' | 'squeeze';
export type Hex = 'odd-r' | 'even-r' | 'odd-q' | 'even-q';

/** Numbers on one map: y * width + x on a grid, and otherwise indexes from 0. */
export type Nodes = Uint32Array | readonly number[];

/** On a mesh, y is up. */
export type Position = readonly [x: number, y: number, z: number];

/**
 * The place of an edit: a node's number, a name, a cell, a rectangle, and on a mesh the polygon
 * under a position, those that a box or an upright cylinder touches, or the nearest link.
 */
export type Where =
  | number | string | readonly [x: number, y: number]
  | readonly [x: number, y: number, width: number, height: number] | Position
  | { at: Position; extent: Position } | { at: Position; radius: number; height: number }
  | { link: Position };

export type Edit =
  | { action: 'block' | 'unblock' | 'cover' | 'uncover'; where: Where }
  | { action: 'set_cost'; where: Where; cost: number };

export type ArcEdit =
  | { action: 'close' | 'restore' | 'open'; from: Where; to: Where; oneWay?: boolean }
  | { action: 'weigh'; from: Where; to: Where; weight: number; oneWay?: boolean };

export interface BatchOptions {
  namedView?: string;
  /** The map that the batch is for. On another it fails as 'gone'. */
  generation?: bigint;
  /** At any other version it fails as 'conflict'. */
  version?: number;
}

/** The value is there if the query found one, which includes a partial path. */
export interface Answer<Value> { status: Status; value: Value | undefined }

/** A path's facts. Without a path the length is 0, and the cost infinite. */
export interface Route {
  status: Status | 'short_buffer';
  /** With 'short_buffer', the room that it needs. */
  length: number;
  cost: number;
  source: Source;
  /** The index of the target that a query for the nearest reached. */
  target: number;
  expanded: number;
  stamp: bigint;
}

export interface Place { at: Position; node: number }
/** `link` has 1 where the off-mesh link `node` starts, and 2 where one ends. */
export interface Corner extends Place { link: number }
export interface Hit extends Place { fraction: number; normal: Position }
export interface Path extends Route { nodes: Uint32Array }
export interface MeshPath extends Route { corners: Corner[] }
export interface Reached { node: number; next: number; cost: number }

export interface Info {
  grid: boolean; mesh: boolean; directed: boolean;
  hasPositions: boolean; hasHeights: boolean; hasNames: boolean;
  width: number; height: number; moves: number; nodes: number; arcs: number; regions: number;
  islands: number; openNodes: number; bytes: number; profiles: number;
  generation: bigint; mapHash: string; diagonal: number; corners: Corners; hex?: Hex;
}

export interface Stats {
  version: number; repairedVersion: number; pendingEdits: number; entriesSearched: number;
  regionsRefilled: number; queueLaps: number; staleRegions: number; queueSize: number;
  repairerAlive: boolean; gone: boolean; kernel: string; stateHash: string;
  regionsWithoutRoom: number; namedViews: number; viewLayers: number;
  viewLayersWithoutRoom: number; viewBytes: number; viewBytesCap: number;
}

export interface NodeState {
  open: boolean; wall: boolean; blocked: boolean; stale: boolean;
  cost: number; builtCost: number; covers: number; region: number; x: number; y: number; z: number;
}

export interface Frame { originX: number; originY: number; tileWidth: number; tileHeight: number }
/** Its costs are by a node's value, or with byArea by a mesh's area, and 0 is a wall. */
export interface Profile { name: string; unitSize: number; costs: number[]; byArea: boolean }
/** A cache as one batch left it. The hash is equal for one map in one state, on any host. */
export interface State { generation: bigint; version: number; hash: string }

export interface Change {
  version: number; kind: 'node' | 'arc' | 'steps' | 'view' | 'no_view'; node?: number; to?: number;
  blocked: boolean; setsBlock: boolean; cost: number; covers: number; fences: number;
  weight: number; namedView?: string;
}

/** Changes, oldest first, and the state to ask with next time. */
export interface Changes { changes: Change[]; state: State }

export interface Relay {
  state: string; source?: string; reportedUs: number; lagUs: number; version: number;
  snapshots: number; errors: number;
}

export interface MeshInfo {
  polygons: number; links: number; looseLinks: number; portals: number;
  low: Position; high: Position; reach: Position;
}

export interface Polygon {
  vertices: Position[]; area: number; link: boolean; oneWay: boolean; loose: boolean; userId: number;
}
