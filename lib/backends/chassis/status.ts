import type { Finding, Status } from '../types';

/** Why a chassis that has installed a change cannot yet be said to enforce it. */
export type Delay = (typeof WORST_FIRST)[number];

const WORST_FIRST = ['failed', 'outdated', 'silent', 'cutting'] as const;

const REASONS: Record<Delay, (names: string) => string> = {
  failed: (names) =>
    `In OVN, but the agent on ${names} cannot guard its ports or cut forbidden connections. Operators see why on the host's page.`,
  outdated: (names) =>
    `In OVN, but the agent on ${names} is too old to cut the connections that an operator policy or a quarantine forbids. ` +
    `An operator must upgrade it.`,
  silent: (names) =>
    `In OVN, but the agent on ${names} is not reporting, so it cannot confirm that forbidden connections are cut. ` +
    `An operator must start it, or revoke its token.`,
  cutting: (names) => `In OVN, and waiting for the agent on ${names} to cut forbidden connections.`,
};

export function worstOf(delays: readonly Delay[]): Delay | undefined {
  return WORST_FIRST.find((delay) => delays.includes(delay));
}

/** OVN's finding, held back by the agents of the chassis that have confirmed. */
export function withDelays(
  finding: Finding,
  delayOn: (chassis: string) => Delay | undefined,
): Finding {
  const { status } = finding;
  const delayed = status.confirmed.flatMap((name) => {
    const delay = delayOn(name);
    return delay ? { name, delay } : [];
  });
  if (delayed.length === 0) return finding;
  const names = delayed.map(({ name }) => name);
  const lists: Pick<Status, 'confirmed' | 'lagging'> = {
    confirmed: status.confirmed.filter((name) => !names.includes(name)),
    lagging: [...status.lagging, ...names].sort(),
  };
  if (status.state !== 'enforced') return { ...finding, status: { ...status, ...lists } };

  const namesAt = (delay: Delay): string =>
    delayed.flatMap((each) => (each.delay === delay ? each.name : [])).join(', ');
  const worst = WORST_FIRST.find(namesAt) ?? 'cutting';
  const state = worst === 'failed' ? 'failed' : 'applied';
  return {
    ...finding,
    isStuck: namesAt('cutting') === '',
    status: { state, reason: REASONS[worst](namesAt(worst)), ...lists },
  };
}
