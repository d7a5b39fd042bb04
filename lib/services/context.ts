import type { Actor } from '@/lib/auth/permissions';
import type { Db } from '@/lib/db/database';
import type { Chassis } from '@/lib/enforce/types';
import type { Change } from '@/lib/model/change';

import type { Outranked } from './impact/adopted-ports';
import type { Scene } from './impact/scene';
import type { Impact } from './impact/schema';
import type { Review } from './impact/view';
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

export interface WriteOptions {
  /** Refuses the write unless its impact is the one that was previewed and confirmed. */
  review?: Review;
  /** The activity entry that this write takes back. */
  undoes?: string;
  /** Told, after the commit, of the warning guardrails that the write broke. */
  onBreaches?: (messages: string[]) => void;
}

export interface Preview {
  impact: Impact;
  scene: Scene;
}

/** The only way in to the services, for pages, server actions, the APIs and commands alike. */
export interface Store {
  /**
   * `work` sees one state of the database. It holds a connection, which may be the only one, so it
   * must not wait for anything else that needs the database, such as a status.
   */
  read<T>(actor: Actor, work: (read: Read) => Promise<T>): Promise<T>;
  /** `work` may run again after a deadlock, so it must have no effect outside the database. */
  write<T>(actor: Actor, work: (write: Write) => Promise<T>, options?: WriteOptions): Promise<T>;
  /** Makes the same write, refusals and all, and rolls it back. */
  preview(actor: Actor, work: (write: Write) => Promise<unknown>): Promise<Preview>;
}
