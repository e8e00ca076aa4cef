import { loadBuilder } from './native';
import type { Corners, Hex } from './types';

declare const TextEncoder: new () => { encode(text: string): Uint8Array };

type Numbers = ArrayLike<number>;

/** Where the map comes from. Arrays are flat. */
export type MapSource =
  /** A level file, or one that save() wrote. */
  | { file: string }
  /** The same from memory, with a label for messages. */
  | { data: string | Uint8Array; file?: string }
  /** A cost for each cell, row by row; 0 is a wall. */
  | { cells: Uint8Array; width: number }
  /** A mesh, as in pathshm_mesh_arrays. A link is from (3), to (3), radius, one way, area and id. */
  | {
    vertices: Numbers; indices: Numbers; sizes?: Numbers; polygonAreas?: Numbers;
    offMeshLinks?: Numbers; climb?: number;
  };

type TextOption =
  | 'format' | 'walls' | 'doors' | 'wallLayers' | 'doorLayers' | 'wallProperty' | 'doorProperty'
  | 'costProperty' | 'coordinates' | 'links' | 'closed' | 'wallTiles' | 'bigTiles' | 'enterProperty'
  | 'exitProperty' | 'sideProperty' | 'levels' | 'weightColumn' | 'areas';
type Switch =
  | 'costs' | 'bare' | 'fences' | 'tileShapes' | 'directed' | 'replace' | 'keepEdits' | 'openWalls'
  | 'oneWay';
type NumberOption =
  | 'moves' | 'diagonal' | 'regionSize' | 'threads' | 'queueSize' | 'permissions' | 'group'
  | 'viewBytesCap' | 'width';

/** See pathshm_read_options and pathshm_build_options. */
export type BuildOptions = Partial<
  Record<TextOption, string> & Record<Switch, boolean> & Record<NumberOption, number> & {
    corners: Corners;
    hex: Hex;
    /** Each such as "tank:size=2,5=wall". */
    profiles: readonly string[];
    /** For each, x and y of a cell and of a neighbour that can't be stepped to. Needs `width`. */
    closedSteps: Numbers;
  }>;

export interface BuildReport {
  /** What the reader chose. */
  summary: string;
  /** What it passed over or had to judge. Show these to whoever made the level. */
  warnings: string[];
  /** With keepEdits, the edits that no longer fit. */
  dropped: string[];
}

/** As native/builder.c takes it. */
function pack(name: string, value: unknown): unknown {
  if (typeof value === 'string') return new TextEncoder().encode(value);
  if (typeof value === 'boolean') return Number(value);
  const isNumbers = typeof value === 'object' && name !== 'data' && name !== 'cells';
  return isNumbers ? Float64Array.from(value as Numbers) : value;
}

const lines = (text: string): string[] => text.split('\n').filter(Boolean);

/** Builds the cache of that name, which stays in shared memory until destroy(). */
export async function build(name: string, options: MapSource & BuildOptions): Promise<BuildReport> {
  const settings = Object.entries<unknown>({ ...options, name }).flatMap(([option, value]) => {
    const nativeName = option.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
    const values = value === undefined ? [] : option === 'profiles' ? [value].flat() : [value];
    return values.flatMap((one) => [nativeName, pack(option, one)]);
  });
  const [summary, warnings, dropped] = await loadBuilder().build(settings);
  return { summary, warnings: lines(warnings), dropped: lines(dropped) };
}
