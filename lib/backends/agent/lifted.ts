import type { ObjectKey } from '@/lib/compile/object-key';

import type { AgentState } from '../agent-types';
import type { Directed } from './directed';
import { isTroubled } from './status';

/** The operator policies that no longer bind some interface, until its agent has acted on that. */
export class LiftedPolicies {
  /** By policy and host, the generation to wait for. */
  private readonly awaited = new Map<ObjectKey, Map<string, number>>();

  note(previous: Directed, next: Directed, generation: number): void {
    if (previous.object?.version === next.object?.version) return;
    const policies = previous.reads.filter((key) => key.startsWith('operator_policy:'));
    const kept = new Set(policies.length > 0 ? next.reads : []);
    for (const key of policies.filter((each) => !kept.has(each))) {
      this.awaited.set(
        key,
        (this.awaited.get(key) ?? new Map<string, number>()).set(previous.hostId, generation),
      );
    }
  }

  hostsBehind(key: ObjectKey): string[] {
    return [...(this.awaited.get(key)?.keys() ?? [])];
  }

  prune(states: ReadonlyMap<string, AgentState>): void {
    for (const [key, hosts] of this.awaited) {
      for (const [hostId, generation] of hosts) {
        const agent = states.get(hostId);
        if (!agent || (agent.generation >= generation && !isTroubled(agent))) hosts.delete(hostId);
      }
      if (hosts.size === 0) this.awaited.delete(key);
    }
  }
}
