// Shortest paths from a cache in shared memory.
import { type AttachOptions, Cache } from './cache';
import { core, Job } from './native';

export { build, type BuildOptions, type BuildReport, type MapSource } from './build';
export { type AttachOptions, Cache } from './cache';
export { Memory, type Options, type View } from './options';
export type * from './types';

export const version: string = core.version;
export const NO_NODE = 0xffffffff;

/** Maps a cache. It takes no lock, and so never waits. */
export function attach(name: string, options?: AttachOptions): Cache {
  return new Cache(name, options);
}

/** The caches on this machine. */
export function caches(): string[] {
  return core.caches();
}

/** Removes a cache's name. The memory goes with its last user. */
export async function destroy(name: string): Promise<void> {
  await core.runLater(undefined, Job.Destroy, name);
}
