import type { Finding, Status } from './types';

/** From the least done to the most. */
const ORDER: readonly Status['state'][] = ['failed', 'pending', 'applied', 'enforced'];

/**
 * One status from OVN's and the agents'. A backend with no affected interface has no say, nor has
 * one that knows that none of them is plugged in. Of the rest, the one furthest behind decides.
 */
export function combineFindings(ovn: Finding, agents: Finding): Finding {
  if (agents.share === 'none') return ovn;
  if (ovn.share === 'none') return agents;
  if (ovn.share === 'unplugged' || agents.share === 'unplugged') {
    const holder = agents.share === 'unplugged' && ovn.share !== 'unplugged' ? ovn : agents;
    if (holder.status.state !== 'enforced') return holder;
    const reason = `${holder.status.reason} Others that it affects are not plugged in.`;
    return { ...holder, status: { ...holder.status, reason } };
  }

  const rank = ({ status }: Finding): number => ORDER.indexOf(status.state);
  const behind = [ovn, agents].filter((each) => rank(each) === Math.min(rank(ovn), rank(agents)));
  const { state } = (behind[0] as Finding).status;
  const names = (list: 'confirmed' | 'lagging'): string[] =>
    [...new Set([...ovn.status[list], ...agents.status[list]])].sort();
  const lagging = names('lagging');
  return {
    share: 'held',
    isStuck: ovn.isStuck || agents.isStuck,
    status: {
      state,
      reason:
        state === 'enforced'
          ? 'Confirmed by every chassis and agent that holds an affected interface.'
          : behind.map(({ status }) => status.reason).join(' '),
      confirmed: names('confirmed').filter((name) => !lagging.includes(name)),
      lagging,
    },
  };
}
