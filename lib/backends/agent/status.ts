import { knowsOperatorRules, type ObjectReport } from '@/lib/formats/agent-protocol';

import type { AgentState } from '../agent-types';
import { IDLE_REASONS } from '../idle';
import type { Finding, Status } from '../types';
import type { Tracked } from './directed';

/** One affected object, with what is known of the agent that should hold it. */
export interface Case {
  tracked: Pick<Tracked, 'id' | 'object' | 'operator' | 'failure' | 'since'>;
  host: string;
  agent: AgentState | undefined;
}

type Stage = 'broken' | 'outdated' | 'silent' | 'sent' | ObjectReport['state'];

/** The agent's word on this very version, given after it last changed, by an agent that is still there. */
export function confirmationOf({ tracked, agent }: Omit<Case, 'host'>): ObjectReport | undefined {
  const entry = agent?.report?.objects[tracked.id];
  const isFresh = agent?.isLive && agent.generation >= tracked.since;
  return isFresh && entry?.version === tracked.object?.version ? entry : undefined;
}

/** An agent's own words can name other objects on its host, so only a manifest's status, which is for operators, quotes them. */
export function agentsFinding(cases: readonly Case[], isManifest: boolean): Finding {
  const at = (...stages: Stage[]): Case[] => cases.filter((each) => stages.includes(stageOf(each)));
  const lagging = hostsOf(at('silent', 'sent'));
  const [failed] = at('broken', 'failed');
  const behind = hostsOf(at('silent', 'sent', 'broken', 'outdated', 'failed'));
  const confirmed = hostsOf(at('enforced')).filter((host) => !behind.includes(host));
  const silent = hostsOf(at('silent'));
  const found = (
    state: Status['state'],
    reason: string,
    share: Finding['share'] = 'held',
  ): Finding => ({
    status: { state, reason, confirmed, lagging },
    share,
    isStuck: silent.length === lagging.length,
  });

  if (cases.length === 0 && isManifest)
    return found('enforced', 'It is deleted, and no switch holds its flows.');
  if (cases.length === 0) return found('applied', IDLE_REASONS.unusedOnAgents, 'none');
  if (failed) return found('failed', failureOf(failed, isManifest));
  const outdated = hostsOf(at('outdated'));
  if (outdated.length > 0) {
    return found(
      'failed',
      `The agent on ${outdated.join(', ')} is too old for operator policies and forensic sources. An operator must upgrade it.`,
    );
  }
  const refused = hostsOf(at('silent').filter(({ agent }) => agent?.refusal));
  if (refused.length > 0) {
    const reason = `The agent on ${refused.join(', ')} was turned away, and keeps the rules that it has. Operators see why on the host's page.`;
    return found('failed', reason);
  }
  if (silent.length > 0) {
    const reason = `The agent on ${silent.join(', ')} is not reporting, so it cannot confirm. A host keeps enforcing what it last received.`;
    return found(at('silent').every(wasReceived) ? 'applied' : 'pending', reason);
  }
  if (lagging.length > 0) {
    return found('applied', `Sent, and waiting for the agent on ${lagging.join(', ')} to confirm.`);
  }
  if (confirmed.length === 0) {
    return found('applied', IDLE_REASONS.unpluggedOnAgents, 'unplugged');
  }
  const absent = at('waiting').length;
  const caveat = absent > 0 ? ` No TAP is plugged in for ${absent} of the ${cases.length}.` : '';
  return found('enforced', `Confirmed by every agent that holds an affected interface.${caveat}`);
}

/** A host that an object has left goes on passing what it allowed, until the agent has acted. */
export function withRemovals(finding: Finding, removed: readonly Omit<Case, 'tracked'>[]): Finding {
  const { status } = finding;
  if (removed.length === 0 || status.state === 'failed') return finding;
  const behind = hostsOf(removed);
  const silent = hostsOf(removed.filter(({ agent }) => !agent?.isLive));
  const troubled = hostsOf(removed.filter(({ agent }) => agent?.isLive && isTroubled(agent)));
  const lagging = [...new Set([...status.lagging, ...behind])].sort();
  const confirmed = status.confirmed.filter((host) => !behind.includes(host));
  const found = (state: Status['state'], reason: string, isStuck: boolean): Finding => ({
    status: { state, reason, confirmed, lagging },
    share: 'held',
    isStuck,
  });
  const stays = 'so its switch may still hold the flows of what was deleted or moved away.';
  if (troubled.length > 0) {
    return found(
      'failed',
      `The agent on ${troubled.join(', ')} cannot change flows, ${stays}`,
      true,
    );
  }
  if (silent.length > 0) {
    return found('pending', `The agent on ${silent.join(', ')} is not reporting, ${stays}`, true);
  }
  if (status.state === 'pending') return found('pending', status.reason, finding.isStuck);
  return found(
    'applied',
    `Sent, and waiting for the agent on ${lagging.join(', ')} to confirm.`,
    false,
  );
}

export function isTroubled({ report }: AgentState): boolean {
  return Boolean(report?.problem ?? report?.bridges.some(({ hasFailed }) => hasFailed));
}

function stageOf(each: Case): Stage {
  if (each.tracked.failure) return 'broken';
  if (!each.agent?.isLive) return 'silent';
  const { report } = each.agent;
  if (each.tracked.operator && report && !knowsOperatorRules(report)) return 'outdated';
  if (report?.problem) return 'failed';
  return confirmationOf(each)?.state ?? 'sent';
}

function wasReceived({ tracked, agent }: Case): boolean {
  return agent?.report?.objects[tracked.id]?.version === tracked.object?.version;
}

function failureOf(each: Case, mayQuoteAgent: boolean): string {
  if (each.tracked.failure) return each.tracked.failure;
  const cause = mayQuoteAgent && (each.agent?.report?.problem ?? confirmationOf(each)?.reason);
  return `The agent on ${each.host} cannot enforce it. ${cause || "Operators see why on the host's page."}`;
}

function hostsOf(cases: readonly Pick<Case, 'host'>[]): string[] {
  return [...new Set(cases.map(({ host }) => host))].sort();
}
