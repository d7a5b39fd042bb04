import type { ObjectKey } from '@/lib/compile/object-key';
import type { Db } from '@/lib/db/database';
import type { Tables } from '@/lib/db/query';

import type { Subject } from '../subject';

/** `before` is absent on a create and `after` on a delete. Both are logged: no secrets. */
export interface Transition<State> {
  readonly id: string;
  readonly before?: State;
  readonly after?: State;
}

/** Every object has these, and they need no entry. */
type OwnerAttribute = 'project_id' | 'tenant_id';
type IdAttribute<State> = Exclude<Extract<keyof State, `${string}_id`>, OwnerAttribute>;

/** All that the write path, the activity log and the shared services know of one kind of object. */
export interface KindDescriptor<State = Record<string, unknown>> {
  /** As the activity log calls it. */
  readonly noun: string;
  /** Who reads of its changes there. */
  readonly audience: 'project' | 'operators';
  /** The attribute that names the object in whose history its changes also stand. */
  readonly parent: (object extends State ? string : keyof State & string) | null;
  /** Whether an attribute holds ids of our objects. Each that ends in `_id` must say. */
  readonly references: Record<IdAttribute<State>, boolean> & Partial<Record<keyof State, boolean>>;
  /** What the backends must compile again. */
  keys(change: Transition<State>): ObjectKey[];
  /** The object whose status says how far the change has reached the switches. */
  awaited(change: Transition<State>): Subject | null;
  /** Null for a kind that projects do not make through Neutron's API. */
  readonly resource: ResourceTraits | null;
}

/** As much of Prisma's API as every resource's table has. */
export interface ResourceTable {
  findMany(args: { where: object; select: { id: true } }): Promise<{ id: string }[]>;
  updateMany(args: { where: object; data: object }): Promise<unknown>;
}

export interface ResourceTraits {
  readonly table: keyof Tables;
  model(db: Db): ResourceTable;
  /** By Neutron's name for it. What a cluster manages does not count, if the kind can be managed. */
  readonly quota: { readonly name: string; readonly limit: number; readonly isManageable: boolean };
  readonly hasName: boolean;
  readonly hasTags: boolean;
  readonly isShareable: boolean;
}

/** For a kind that no switch reads. */
export const NOT_ENFORCED = { keys: (): ObjectKey[] => [], awaited: (): null => null } as const;

/** The state after a change, or before a delete. */
export function lastState<State>({ before, after }: Transition<State>): State {
  return (after ?? before) as State;
}
