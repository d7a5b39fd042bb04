import type { Finding, Status } from './types';

/** From the least done to the most. */
const ORDER: readonly Status['state'][] = ['failed', 'pending', 'applied', 'enforced'];

/**
 * One status from those of all backends. A backend with no affected interface has no say, nor has
 * one that knows that none of them is plugged in. Of the rest, the one furthest behind decides.
 */
export function combineFindings(findings: readonly Finding[]): Finding {
  return findings.reduce(combineTwo);
}

function combineTwo(first: Finding, second: Finding): Finding {
  if (second.share === 'none') return first;
  if (first.share === 'none') return second;
  if (first.share === 'unplugged' || second.share === 'unplugged') {
    const holder = second.share === 'unplugged' && first.share !== 'unplugged' ? first : second;
    if (holder.status.state !== 'enforced') return holder;
    const reason = `${holder.status.reason} Others that it affects are not plugged in.`;
    return { ...holder, status: { ...holder.status, reason } };
  }

  const rank = ({ status }: Finding): number => ORDER.indexOf(status.state);
  const behind = [first, second].filter(
    (each) => rank(each) === Math.min(rank(first), rank(second)),
  );
  const { state } = (behind[0] as Finding).status;
  const names = (list: 'confirmed' | 'lagging'): string[] =>
    [...new Set([...first.status[list], ...second.status[list]])].sort();
  const lagging = names('lagging');
  return {
    share: 'held',
    isStuck: first.isStuck || second.isStuck,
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
