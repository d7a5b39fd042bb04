import { type ObjectKey, splitKey } from '@/lib/compile/object-key';
import type { Subject } from '@/lib/model/subject';

import type { OutboxFollower } from './follower';
import type { Listeners } from './listeners';
import type { Finding, Status, WhenCompared } from './types';

const SHORTEST_GAP_MS = 20;
/** Working out statuses is not free, so each look is followed by a rest this many times as long. */
const REST_FACTOR = 30;
/** While a switch is away the oldest make room, and go unmeasured. */
const MOST_WATCHED = 1000;

interface StopwatchParts {
  follower: OutboxFollower;
  changes: Listeners;
  findings(subjects: readonly Subject[]): Finding[];
  /** Whether any chassis or agent could confirm a write. */
  canConfirm(): boolean;
  whenCompared: WhenCompared;
}

interface Watched {
  startedAt: number;
  writes: number;
  /** Those that may yet move. */
  subjects: string[];
  isEnforced: boolean;
}

/** Times each write until its objects read as enforced, by the same statuses that users see. */
export class Stopwatch {
  private watched: Watched[] = [];
  private readonly listeners: ((seconds: number) => void)[] = [];
  private timer: NodeJS.Timeout | undefined;
  private gapMs = SHORTEST_GAP_MS;
  private changedAt = 0;

  /** Make it before the follower's first read. */
  constructor(private readonly parts: StopwatchParts) {
    const { follower, changes, canConfirm } = parts;
    changes.add(() => this.statusChanged());
    follower.feed(async (_, { generation, changed = [] }) => {
      const begun = { startedAt: performance.now(), writes: generation - follower.generation };
      return () => void (canConfirm() && this.watch(changed, begun));
    });
  }

  onEnforced(listener: (seconds: number) => void): void {
    this.listeners.push(listener);
  }

  /** Reports at once what is waiting for the next look. */
  catchUp(): void {
    if (this.timer) this.look();
  }

  close(): void {
    this.watched = [];
    clearTimeout(this.timer);
  }

  private watch(changed: readonly ObjectKey[], begun: Pick<Watched, 'startedAt' | 'writes'>): void {
    const subjects = [...new Set(changed.flatMap(subjectOf))];
    if (subjects.length > 0) this.watched.push({ ...begun, subjects, isEnforced: false });
    if (this.watched.length > MOST_WATCHED) this.watched.shift();
    this.statusChanged();
  }

  private statusChanged(): void {
    if (this.watched.length === 0) return;
    this.changedAt = performance.now();
    const look = (): void => this.parts.whenCompared(() => this.look());
    this.timer ??= setTimeout(look, this.gapMs).unref();
  }

  private look(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    const lookedAt = performance.now();
    const keys = [...new Set(this.watched.flatMap(({ subjects }) => subjects))];
    const found = this.parts.findings(keys.map((key) => splitKey(key as ObjectKey) as Subject));
    const statuses = new Map(keys.map((key, index) => [key, found[index]?.status]));

    for (const each of this.watched) {
      each.isEnforced ||= each.subjects.some((key) => statuses.get(key)?.state === 'enforced');
      each.subjects = each.subjects.filter((key) => isUnfinished(statuses.get(key)));
      // A write that reaches no plugged interface ends at "applied", and has no time to give.
      if (each.subjects.length === 0 && each.isEnforced) this.report(each);
    }
    this.watched = this.watched.filter(({ subjects }) => subjects.length > 0);
    this.gapMs = Math.max(SHORTEST_GAP_MS, (performance.now() - lookedAt) * REST_FACTOR);
  }

  /** The statuses have stood as they are since the last change, however late we looked. */
  private report({ startedAt, writes }: Watched): void {
    for (let write = 0; write < writes; write++) {
      for (const listener of this.listeners) listener((this.changedAt - startedAt) / 1000);
    }
  }
}

function isUnfinished(status: Status | undefined): boolean {
  return !!status && (['pending', 'failed'].includes(status.state) || status.lagging.length > 0);
}

/** A rule has its group's status, and its write names the group's rule set too. */
function subjectOf(key: ObjectKey): string[] {
  const { kind, id } = splitKey(key);
  if (kind === 'rule_set') return [`security_group:${id}`];
  return ['rule', 'member_set', 'host'].includes(kind) ? [] : [key];
}
