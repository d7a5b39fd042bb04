import type { Status } from './types';

/** The reasons of an applied status that no switch has to confirm. */
export const IDLE_REASONS = {
  unusedOnOvn: 'OVN is up to date. No interface depends on this yet.',
  unpluggedOnOvn: 'In OVN. No interface that it affects is plugged into a chassis.',
  unusedOnAgents: 'No agent holds an affected interface.',
  unpluggedOnAgents: 'On its host. No TAP that it affects is on the bridge yet.',
} as const;

/** "Applied" also stands for what no switch can confirm. A reason with any caveat added to it does not count. */
export function isIdle({ state, reason, lagging }: Status): boolean {
  return (
    state === 'applied' &&
    lagging.length === 0 &&
    Object.values<string>(IDLE_REASONS).includes(reason)
  );
}
