import type { ImpactInput } from '@/lib/analysis/impact/input';
import type { PreviewMap } from '@/lib/analysis/impact/preview-maps';
import type { Review } from '@/lib/analysis/impact/view';
import type { Actor } from '@/lib/auth/permissions';
import type { Read, Write } from '@/lib/model/context';
import type { ReadResult } from '@/lib/model/deferred';
import type { Impact } from '@/lib/model/schemas/impact';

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
  input: ImpactInput;
  maps(): Promise<PreviewMap[]>;
}

/** The only way in to the services, for pages, server actions, the APIs and commands alike. */
export interface Store {
  /**
   * `work` sees one state of the database. It holds a connection, which may be the only one, so it
   * must not wait for anything else that needs the database, such as a status. Long computing is `Deferred`.
   */
  read<T>(actor: Actor, work: (read: Read) => Promise<ReadResult<T>>): Promise<T>;
  /** `work` may run again after a deadlock, so it must have no effect outside the database. */
  write<T>(actor: Actor, work: (write: Write) => Promise<T>, options?: WriteOptions): Promise<T>;
  /** Makes the same write, refusals and all, and rolls it back. */
  preview(actor: Actor, work: (write: Write) => Promise<unknown>): Promise<Preview>;
}
