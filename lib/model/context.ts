import type { Actor } from '@/lib/auth/permissions';
import type { Db } from '@/lib/db/database';

import type { Change } from './change';
import type { Chassis } from './chassis';
import type { Outranked } from './foreign-ports';
import type { Limits } from './limits';

/** What every service function takes first. */
export interface Read {
  readonly db: Db;
  readonly actor: Actor;
  readonly limits: Limits;
  /** The ids of the interfaces that are up on a switch. */
  readonly activeInterfaces: IdSet;
}

export type IdSet = Pick<ReadonlySet<string>, 'has'> & Iterable<string>;

/** What binding needs besides the database. */
export interface Binder {
  readonly driverOrder: readonly string[];
  chassis(): Chassis[];
}

/** A `Read` inside one transaction, which commits only if the whole use case succeeds. */
export interface Write extends Read {
  readonly binder: Binder;
  /** Absent where no switch is watched. */
  readonly outranked?: () => Outranked;
  /** Tells the listeners of a change. They run before the commit, and may refuse it. */
  announce(change: Change): void;
  /** Keeps other transactions from locking or pinning this key until ours ends. */
  lock(key: string): Promise<void>;
  /** Keeps other transactions from locking this key until ours ends; they may still pin it. */
  pin(key: string): Promise<void>;
  /** The cluster on whose behalf this writes. What it makes is marked, and free of quotas. */
  readonly manager?: string;
}

export type ChangeListener = (write: Write, changes: readonly Change[]) => Promise<void>;

/** The object to change. With `revision`, the change is refused if the object has moved on. */
export interface Target {
  readonly id: string;
  readonly revision?: number;
}
