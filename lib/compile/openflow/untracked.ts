import type { Flow } from './flow';

/**
 * A guard's flows for a switch that cannot track connections. What would have gone to conntrack is
 * dropped: all that no stateless rule admits, and fragments, whose ports cannot be read.
 */
export function* withoutConntrack(flows: Iterable<Flow>): Generator<Flow> {
  for (const flow of flows) {
    if (flow.match.connection) continue;
    const isTracked = flow.actions.some(({ kind }) => kind === 'track');
    const actions = flow.actions.filter(({ kind }) => kind !== 'forget-connection');
    yield { ...flow, actions: isTracked ? [] : actions };
  }
}
