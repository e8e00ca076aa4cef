import { Lookup } from './edits';
import { inSlices, Lane, type Run } from './lane';
import { type Box, core, failure, hasCode, Job, type JobArguments, LATEST } from './native';
import { type Options, View } from './options';
import { Queries } from './queries';
import type * as types from './types';

export interface AttachOptions {
  /** Edits and repair need this. */
  write?: boolean;
  /** The milliseconds that an edit waits for other editors; 2000 by default. */
  patience?: number;
}

const WAIT_SLICE = 0.1;
/** The library needs 2 seconds in one call to tell that there is no repairer. */
const SYNC_SLICE = 2.25;

/**
 * An attached cache. Whatever may wait returns a promise, and waits off the event loop. Timeouts are
 * in milliseconds. It belongs to one thread; each worker attaches for itself.
 */
export class Cache extends Queries {
  /** @internal */
  protected readonly handle: Box;
  readonly #patience: number;
  #numbered: bigint;
  #editor?: Lane;
  #repairer?: Lane;

  constructor(readonly name: string, { write = false, patience = 2000 }: AttachOptions = {}) {
    super();
    this.handle = core.attach(name, write ? 1 : 0);
    this.#patience = patience / 1000;
    this.#numbered = core.generation(this.handle);
  }

  /** Detaches. Edits that were asked for are still made, and waits fail. */
  close(): void {
    core.close(this.handle);
    void this.#editor?.close();
    void this.resign();
    this.#editor = undefined;
  }

  /** What does not change while this map lives. */
  info(): types.Info { return core.record(this.handle, 'info'); }
  /** How far repair has come. */
  stats(): types.Stats { return core.record(this.handle, 'stats'); }
  /** Where a grid lies in its level. */
  frame(): types.Frame { return core.record(this.handle, 'frame'); }
  /** The present state, to follow changes from. */
  state(): types.State { return core.record(this.handle, 'state'); }
  /** A mesh's counts and bounds. */
  meshInfo(): types.MeshInfo { return core.record(this.handle, 'mesh_info'); }
  /** What a relay last said of itself. */
  relay(): types.Relay { return core.record(this.handle, 'relay'); }
  namedViews(): string[] { return core.namedViews(this.handle); }
  /** A mesh's polygon or link. */
  polygon(node: number): types.Polygon { return core.polygon(this.handle, node); }
  /** The arcs that leave a graph's node, or a cell's links. */
  arcs(node: number): { to: number; weight: number }[] { return core.arcs(this.handle, node); }

  /** The neighbours that a fence keeps a unit from stepping to. */
  fences(node: number): number[] { return core.fences(this.handle, node); }

  /** A graph's node as its file has it, or "x,y". */
  nodeName(node: number): string { return core.nodeName(this.handle, node); }

  profiles(): types.Profile[] {
    return Array.from({ length: this.info().profiles }, (_, i) => core.profile(this.handle, i));
  }

  #lookUp(): Lookup {
    return new Lookup(this.handle, this.#numbered);
  }

  /** Looks a place of one node up on the present map. */
  node(where: types.Where): number {
    return this.#lookUp().node(where);
  }

  /**
   * Declares that the numbers in this cache's edits are those of the present map, which it
   * describes. Once a map is replaced, an edit by number fails as 'gone' until this is called, since
   * the number may stand for another place.
   */
  renumber(): types.Info {
    const info = this.info();
    this.#numbered = info.generation;
    return info;
  }

  /** An empty private view, for the option `view`. */
  view(): View {
    return new View(this.handle, () => this.#lookUp());
  }

  /** With 'cut', the index of the first place that the edits would cut off from places[0]. */
  wouldCut(
    edits: readonly (types.Edit | types.ArcEdit)[], places: types.Nodes, options?: Options,
  ): types.Answer<number> {
    return this.tryEdits(this.#lookUp().pack(edits), places, options);
  }

  /** Edits at once if the editors' lock is free, and otherwise behind the edits that wait for it. */
  async #edit(attempt: (handle: Box, run: Run) => Promise<number>, atOnce: () => number): Promise<number> {
    if (this.#editor?.idle ?? true) {
      try {
        return atOnce();
      } catch (error) {
        if (!hasCode(error, 'busy') && !hasCode(error, 'gone')) throw error;
      }
    }
    const lane = this.#editor ??= new Lane(this.handle, this.#patience);
    return lane.add((run) => attempt(lane.handle, run));
  }

  /**
   * Applies a batch, whole or not at all, and gives its version. Batches are applied in the order of
   * the calls. Places other than numbers are looked up on the very map that the batch reaches.
   */
  apply(edits: readonly (types.Edit | types.ArcEdit)[], options: types.BatchOptions = {}): Promise<number> {
    const batch = [...edits], { namedView, generation, version, ...unknown } = options;
    const numbered = generation ?? this.#numbered;
    const jobFor = (places: Lookup): JobArguments => {
      for (const name in unknown) throw new TypeError(`${name} is not an option of a batch`);
      if ((generation ?? places.generation) !== places.generation) {
        throw failure('gone', 'the batch is for a map that has been replaced');
      }
      return [Job.Apply, namedView, places.generation, BigInt(version ?? LATEST), 0, places.pack(batch)];
    };
    return this.#edit(async (handle, run) => {
      for (;;) {
        const places = new Lookup(handle, numbered);
        try {
          return await run(...jobFor(places));
        } catch (error) {
          if (!hasCode(error, 'gone') || version !== undefined || !places.replaced()) throw error;
        }
      }
    }, () => core.runNow(this.handle, ...jobFor(new Lookup(this.handle, numbered))));
  }

  #applyToEach(action: 'block' | 'unblock' | 'cover' | 'uncover', places: types.Where[]): Promise<number> {
    return this.apply(places.map((where) => ({ action, where })));
  }

  block(...places: types.Where[]): Promise<number> { return this.#applyToEach('block', places); }
  unblock(...places: types.Where[]): Promise<number> { return this.#applyToEach('unblock', places); }
  /** Blocks with a count, so that buildings may overlap. */
  cover(...places: types.Where[]): Promise<number> { return this.#applyToEach('cover', places); }
  uncover(...places: types.Where[]): Promise<number> { return this.#applyToEach('uncover', places); }

  /** A cost is 1 to 255. */
  setCost(cost: number, ...places: types.Where[]): Promise<number> {
    return this.apply(places.map((where) => ({ action: 'set_cost', where, cost })));
  }

  async #editNames(job: Job, name: string): Promise<void> {
    await this.#edit((_, run) => run(job, name), () => core.runNow(this.handle, job, name));
  }

  /** Makes a view that every process sees. Queries and apply() take it as `namedView`. */
  createNamedView(name: string): Promise<void> { return this.#editNames(Job.CreateView, name); }
  destroyNamedView(name: string): Promise<void> { return this.#editNames(Job.DestroyView, name); }

  /** All that differs from the map as it was built. */
  edits(): types.Changes { return core.changes(this.handle); }

  /** The changes after a state. After the error 'behind' or 'gone', start again from edits(). */
  changes(since: types.State): types.Changes {
    return core.changes(this.handle, since.generation, BigInt(since.version));
  }

  /** Runs one job on a handle of its own. */
  async #aside(...job: JobArguments): Promise<number> {
    const lane = new Lane(this.handle, this.#patience);
    try {
      return await lane.add((run) => run(...job));
    } finally {
      await lane.close();
    }
  }

  /** Gives true when there may be changes after a state, and false after the timeout. */
  wait(since: types.State, timeout: number): Promise<boolean> {
    return inSlices(timeout, WAIT_SLICE, (seconds) =>
      this.#aside(Job.Wait, undefined, since.generation, BigInt(since.version), seconds));
  }

  /** Waits until repair has reached a version, or every edit so far. */
  async sync(version?: number, timeout = 60_000): Promise<void> {
    const goal = BigInt(version ?? this.stats().version);
    if (!await inSlices(timeout, SYNC_SLICE, (seconds) => this.#aside(Job.Sync, undefined, 0n, goal, seconds))) {
      throw failure('timeout', `repair of "${this.name}" did not catch up in ${timeout} ms`);
    }
  }

  #asRepairer(...job: JobArguments): Promise<number> {
    return (this.#repairer ??= new Lane(this.handle, this.#patience)).add((run) => run(...job));
  }

  /** Brings the matrices up to date, and keeps the repairer's role until resign(). */
  async repair(): Promise<void> { await this.#asRepairer(Job.Repair); }

  /** Gives true when there may be something to repair, and false after the timeout. */
  repairWait(timeout: number): Promise<boolean> {
    return inSlices(timeout, WAIT_SLICE, (seconds) =>
      this.#asRepairer(Job.RepairWait, undefined, 0n, 0n, seconds));
  }

  /** Gives up the repairer's role. */
  async resign(): Promise<void> {
    const lane = this.#repairer;
    this.#repairer = undefined;
    await lane?.close();
  }

  /** Fails as 'damaged' if a matrix differs from a rebuild. Gives how many it mended. */
  check(fix = false): Promise<number> { return this.#aside(fix ? Job.Fix : Job.Check); }

  /** Writes the map and its edits to a file that build() loads. */
  async save(file: string): Promise<void> { await this.#aside(Job.Save, file); }
}
