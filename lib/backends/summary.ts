import { setImmediate as nextTurn } from 'node:timers/promises';

import { type ObjectKey, splitKey } from '@/lib/compile/object-key';
import type { StatusSummary, Trouble } from '@/lib/db/status-question';
import { ENFORCED_KINDS, type Subject } from '@/lib/model/subject';

import type { Finding } from './types';

const AT_A_TIME = 250;
const EXAMPLES = 3;
/** Seven of them, in ASCII, fit in a notification. */
const EXAMPLE_LENGTH = 500;

export interface SummaryParts {
  /** Every object that a backend knows of. */
  keys: readonly ObjectKey[];
  /** The chassis and agents that are known not to be at work. */
  stopped: ReadonlySet<string>;
  /** The very function behind the panel's statuses, so that no kind of failure can be missed. */
  findings(subjects: readonly Subject[]): Finding[];
  backlog(): Promise<void> | undefined;
}

/** Reads only memory, and lets requests in between. */
export async function summarise(
  parts: SummaryParts,
): Promise<Pick<StatusSummary, 'failed' | 'stalled'>> {
  const known = [...new Set(parts.keys)].map(splitKey);
  const subjects = ENFORCED_KINDS.flatMap((kind) =>
    known.flatMap((each) => (each.kind === kind ? { kind, id: each.id } : [])),
  );
  const failed: Trouble = { count: 0, examples: [] };
  const stalled: Trouble = { count: 0, examples: [] };
  const told = new Set<string>();
  for (let start = 0; start < subjects.length; start += AT_A_TIME) {
    await nextTurn();
    await parts.backlog();
    const some = subjects.slice(start, start + AT_A_TIME);
    for (const [index, { status }] of parts.findings(some).entries()) {
      const isStalled = status.lagging.some((name) => parts.stopped.has(name));
      const trouble = status.state === 'failed' ? failed : isStalled && stalled;
      if (!trouble) continue;
      trouble.count++;
      if (trouble.examples.length === EXAMPLES || told.has(status.reason)) continue;
      told.add(status.reason);
      const { kind, id } = some[index] as Subject;
      trouble.examples.push(brief(`${kind}:${id}: ${status.reason}`));
    }
  }
  return { failed, stalled };
}

/** A reason may quote an agent or OVN, at any length, and it ends on a terminal. */
export function brief(text: string): string {
  const plain = text.replace(/[^ -~]/g, '?');
  return plain.length > EXAMPLE_LENGTH ? `${plain.slice(0, EXAMPLE_LENGTH)}...` : plain;
}
