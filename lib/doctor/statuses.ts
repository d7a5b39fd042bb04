import type { StatusSummary, Trouble } from '@/lib/db/status-question';

import { type Check, fault } from './check';

const CHECK = 'status';

/** What the panel would show as wrong, by a running server's own word. Nothing if all is well. */
export function checkStatuses(summary: StatusSummary | null): Check[] {
  if (!summary) {
    const finding = 'No server said whether any object has failed.';
    return [
      fault(CHECK, finding, 'Unless it is only starting or busy, restart it, at this version.'),
    ];
  }
  const { problem, failed, stalled, isComplete } = summary;
  const listed = (what: string, { count, examples }: Trouble, mend: string): Check[] =>
    count > 0 ? [fault(CHECK, `${what}: ${count}. ${examples.join(' ')}`, mend)] : [];
  const leaderless = fault(
    CHECK,
    'Only a standby answered: no server may be writing to OVN.',
    "Read the servers' logs.",
  );
  return [
    ...(problem ? [fault(CHECK, problem, "The server's log has the details.")] : []),
    ...(isComplete ? [] : [leaderless]),
    ...listed(
      'Objects that have failed',
      failed,
      'Remove those causes, and run this again for any others.',
    ),
    ...listed(
      'Objects that wait for a stopped chassis or agent',
      stalled,
      'Start it, or retire it if its host is gone.',
    ),
  ];
}
