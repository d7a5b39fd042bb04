import { hash, randomUUID } from 'node:crypto';
import { setTimeout as delay } from 'node:timers/promises';

import pLimit from 'p-limit';

import { type Actor, isOperator } from '@/lib/auth/permissions';
import { coalesce } from '@/lib/backends/coalesce';
import type { Enforcement } from '@/lib/backends/types';
import { allVisibleSubjects } from '@/lib/resources/common/visible-subjects';
import type { Store } from '@/lib/write/types';

/** A burst of changes makes one event. */
const GATHER_MS = 40;
/** Every listener hears this often whatever happens, which bounds the harm of a change that came and went. */
export const HEARTBEAT_MS = 15_000;
/** A project rests this many times as long as its last look took, so a large one takes no larger share. */
const REST_FACTOR = 10;
/** A look that was slow only because the server was busy must not hold the next back for long. */
const LONGEST_REST_MS = 2000;

type Listener = () => Promise<void>;

interface Sources {
  store: Store;
  enforcement: Enforcement;
}

/**
 * Tells a project's listeners when something that the project may see has changed. They learn
 * nothing of other projects' writes, and cost those writes one look between them all.
 */
export class StatusWatch {
  private readonly audiences = new Map<string, Audience>();
  private readonly inTurn = pLimit(1);

  constructor(private readonly sources: Sources) {}

  /** Resolves, with the way to stop, once the present state is noted. */
  async add(actor: Actor, listener: Listener): Promise<() => void> {
    const key = isOperator(actor) ? '' : actor.projectId;
    const audience =
      this.audiences.get(key) ??
      new Audience(this.sources.enforcement, () => this.inTurn(digestFor, this.sources, actor));
    this.audiences.set(key, audience);
    audience.listeners.add(listener);
    await audience.isReady;
    return () => {
      if (!audience.listeners.delete(listener) || audience.listeners.size > 0) return;
      audience.close();
      this.audiences.delete(key);
    };
  }
}

class Audience {
  readonly listeners = new Set<Listener>();
  readonly isReady: Promise<void>;
  private seen: string | undefined;
  private readonly wake = coalesce(() => this.tellIfChanged());
  private readonly unsubscribe: () => void;
  private readonly heartbeat = setInterval(() => {
    this.seen = undefined;
    void this.wake();
  }, HEARTBEAT_MS);

  constructor(
    enforcement: Enforcement,
    private readonly look: () => Promise<string>,
  ) {
    this.unsubscribe = enforcement.subscribe(() => void this.wake());
    this.isReady = look().then(
      (digest) => void (this.seen = digest),
      () => {},
    );
  }

  close(): void {
    this.unsubscribe();
    clearInterval(this.heartbeat);
  }

  private async tellIfChanged(): Promise<void> {
    await this.isReady;
    await delay(GATHER_MS);
    if (this.listeners.size === 0) return;
    const start = performance.now();
    try {
      const digest = await this.look();
      if (digest !== this.seen) for (const listener of [...this.listeners]) await listener();
      this.seen = digest;
    } catch {
      // While the database is away nobody is told, and the heartbeat tries again.
    }
    await delay(Math.min((performance.now() - start) * REST_FACTOR, LONGEST_REST_MS), null, {
      ref: false,
    });
  }
}

/** Of the project's newest activity and its objects' statuses. An operator may see every change. */
async function digestFor({ store, enforcement }: Sources, actor: Actor): Promise<string> {
  if (isOperator(actor)) return randomUUID();
  const { newest, subjects } = await store.read(actor, async (read) => ({
    newest: await read.db.activity.findFirst({
      where: { project_ids: { has: actor.projectId } },
      orderBy: { sequence: 'desc' },
      select: { id: true },
    }),
    subjects: await allVisibleSubjects(read),
  }));
  const statuses = await enforcement.statuses(subjects);
  return hash('sha256', JSON.stringify([newest, subjects, statuses, enforcement.health()]));
}
