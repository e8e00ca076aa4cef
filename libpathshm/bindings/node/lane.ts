// Calls that may wait run on other threads, each with a handle that nothing else is using.
import { type Box, core, hasCode, type JobArguments } from './native';

export type Run = (...job: JobArguments) => Promise<number>;

/** A handle of its own, and tasks that use it one after another. */
export class Lane {
  readonly handle: Box;
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;

  constructor(origin: Box, patience: number) {
    this.handle = core.clone(origin, patience);
  }

  get idle(): boolean {
    return this.#waiting === 0;
  }

  add<Value>(task: (run: Run) => Promise<Value> | Value): Promise<Value> {
    this.#waiting++;
    const done = this.#last
      .then(() => task((...job) => core.runLater(this.handle, ...job)))
      .finally(() => this.#waiting--);
    this.#last = done.catch(() => undefined);
    return done;
  }

  /** The tasks that were added still run. */
  close(): Promise<void> {
    if (!this.idle) return this.add(() => core.close(this.handle));
    core.close(this.handle);
    return Promise.resolve();
  }
}

/**
 * Waits in slices of so many seconds, since a call of the library can't be interrupted when the
 * cache is closed or a worker ends. Returns false if the time ran out.
 */
export async function inSlices(
  timeout: number, slice: number, wait: (seconds: number) => Promise<unknown>,
): Promise<boolean> {
  if (!(timeout >= 0)) throw new RangeError('a timeout is 0 or more milliseconds');
  for (let left = timeout / 1000; ; left -= slice) {
    try {
      await wait(Math.min(left, slice));
      return true;
    } catch (error) {
      if (!hasCode(error, 'timeout')) throw error;
      if (left <= slice) return false;
    }
  }
}
