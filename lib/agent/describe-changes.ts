import type { HostStatus } from './types';

/** Lines for the agent's log: what is true of the host now, and was not before. */
export function describeChanges(before: HostStatus | undefined, after: HostStatus): string[] {
  const said = new Set(before ? facts(before) : []);
  const present = new Set(after.objects.map(({ name }) => name));
  const gone = before?.objects.filter(({ name }) => !present.has(name)) ?? [];
  return [
    ...facts(after).filter((fact) => !said.has(fact)),
    ...gone.map(({ name }) => `${name}: deleted`),
  ];
}

function facts({ error, bridges, objects }: HostStatus): string[] {
  if (error) return [`Error: ${error}`];
  const troubled = new Set(bridges.flatMap((bridge) => (bridge.error ? bridge.name : [])));
  return [
    ...bridges.flatMap((bridge) => (bridge.error ? `Error: ${bridge.name}: ${bridge.error}` : [])),
    ...bridges.flatMap(({ warnings }) => warnings.map((warning) => `Warning: ${warning}`)),
    ...objects
      .filter(({ bridge }) => !troubled.has(bridge))
      .map(({ name, state, reason, tap, cookie, flowCount }) =>
        reason
          ? `${name}: ${state}. ${reason}`
          : `${name}: ${state}${tap ? ` on ${tap}` : ''}${cookie ? `, ${flowCount} flows with cookie ${cookie}` : ''}`,
      ),
  ];
}
