import type { AgentState } from '../agent-types';
import type { AgentReadings } from '../types';
import type { DirectedState } from './desired';

export function readAgents(
  { hosts, objects }: DirectedState,
  states: ReadonlyMap<string, AgentState>,
): AgentReadings {
  const live = [...hosts.keys()].filter((id) => states.get(id)?.isLive).length;
  const unreceived = [...objects.values()].filter(
    ({ id, hostId, object }) =>
      states.get(hostId)?.report?.objects[id]?.version !== object?.version,
  );
  // The objects that one write changed share its generation.
  const pendingWrites = new Set(unreceived.map(({ since }) => since)).size;
  return { live, silent: hosts.size - live, pendingWrites };
}
