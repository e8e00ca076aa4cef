// The places of one batch become nodes, all on one map.
import { type Box, core, failure, numbers, setPosition, Slot, whole } from './native';
import type { ArcEdit, Edit, Position, Where } from './types';

const ACTIONS: readonly string[] = ['block', 'unblock', 'set_cost', 'cover', 'uncover'];
const ARC_ACTIONS: readonly string[] = ['close', 'restore', 'weigh', 'open'];
const FIELDS = ['action', 'where', 'cost'];
const ARC_FIELDS = ['action', 'from', 'to', 'weight', 'oneWay'];
const enum Select { Under = 1, Box, Circle, Link }

export class Lookup {
  readonly generation: bigint;
  readonly #width: number;
  readonly #height: number;

  /** `numbered` is the generation that nodes given as numbers are of. */
  constructor(private readonly handle: Box, private readonly numbered: bigint) {
    this.generation = core.generation(handle);
    this.#width = numbers[Slot.To];
    this.#height = numbers[Slot.To + 1];
  }

  /** Whether the map is no longer the one that the places were looked up on. */
  replaced(): boolean {
    return core.generation(this.handle) !== this.generation;
  }

  #select(what: Select, at: Position, extent?: Position): number[] {
    setPosition(numbers, Slot.From, at);
    if (extent) setPosition(numbers, Slot.To, extent);
    const nodes = core.select(this.handle, what);
    if (!extent && !nodes.length) throw failure('bad_node', `nothing of that kind is near ${at.join()}`);
    return nodes;
  }

  #cell(x: number, y: number): number {
    const onMap = x >>> 0 === x && y >>> 0 === y && x < this.#width && y < this.#height;
    return onMap ? y * this.#width + x : core.parse(this.handle, `${x},${y}`); // for its message
  }

  /** A rectangle gives its top left cell. */
  nodes(where: Where): number[] {
    if (typeof where === 'string') return [core.parse(this.handle, where)];
    if (typeof where === 'number') {
      if (this.numbered === this.generation) return [whole(where, 'bad_node')];
      throw failure('gone', 'the map was replaced, so its nodes have other numbers: ' +
        'call renumber(), and look them up again');
    }
    if ('link' in where) return this.#select(Select.Link, where.link);
    if ('extent' in where) return this.#select(Select.Box, where.at, where.extent);
    if ('radius' in where) return this.#select(Select.Circle, where.at, [where.radius, where.height, 0]);
    if (where.length === 3) return this.#select(Select.Under, where);
    if (where.length === 2 || where.length === 4) return [this.#cell(where[0], where[1])];
    throw new TypeError('that is not a place');
  }

  node(where: Where): number {
    const nodes = this.nodes(where);
    if (nodes.length !== 1) throw failure('bad_node', 'that place is not one node');
    return nodes[0];
  }

  /** As the struct `packed_edit` of native/edits.c. */
  pack(edits: readonly (Edit | ArcEdit)[]): Float64Array {
    const packed: number[] = [];
    for (const edit of edits) {
      const action = ('where' in edit ? ACTIONS : ARC_ACTIONS).indexOf(edit.action) + 1;
      if (!action) throw failure('bad_argument', `that edit can't have the action ${edit.action}`);
      for (const name in edit) {
        if (!('where' in edit ? FIELDS : ARC_FIELDS).includes(name)) {
          throw new TypeError(`${name} is not a field of this edit`);
        }
      }
      if ('where' in edit) {
        const where: unknown = edit.where;
        const size = Array.isArray(where) && where.length === 4 ? where.slice(2) as number[] : null;
        const [width, height] = size?.map((side) => whole(side)) ?? [-1, -1];
        const cost = edit.action === 'set_cost' ? whole(edit.cost) : 0;
        for (const node of this.nodes(edit.where)) packed.push(action, node, cost, width, height);
      } else {
        const weight = edit.action === 'weigh' ? edit.weight : 0;
        packed.push(-action, this.node(edit.from), weight, this.node(edit.to), edit.oneWay ? 1 : 0);
      }
    }
    return Float64Array.from(packed);
  }
}
