import type { HostStatus } from './types';

/** Lines for the agent's log: what is true of the host now, and was not before. */
export function describeChanges(before: HostStatus | undefined, after: HostStatus): string[] {
  const said = new Set(before ? facts(before) : []);
  const present = new Set(after.objects.map(({ name }) => name));
  const gone = before?.objects.filter(({ name }) => !present.has(name)) ?? [];
  return [
    ...facts(after).filter((fact) => !said.has(fact)),
    ...gone.map(({ name, bridge }) =>
      after.error || after.bridges.some((at) => at.name === bridge && at.error)
        ? `${name}: deleted from the state, and not yet from the switch`
        : `${name}: deleted`,
    ),
    ...(before?.diskProblem && !after.diskProblem ? ['The state is saved again.'] : []),
  ];
}

function facts({ error, diskProblem, bridges, objects }: HostStatus): string[] {
  const disk = diskProblem ? [`Error: ${diskProblem}`] : [];
  if (error) return [...disk, `Error: ${error}`];
  const troubled = new Set(bridges.flatMap((bridge) => (bridge.error ? bridge.name : [])));
  return [
    ...disk,
    ...bridges.flatMap((bridge) => (bridge.error ? `Error: ${bridge.name}: ${bridge.error}` : [])),
    ...bridges.flatMap(({ warnings }) => warnings.map((warning) => `Warning: ${warning}`)),
    ...bridges.flatMap(({ name: bridge, ports }) =>
      ports
        .filter(({ unguarded }) => unguarded === 'shut')
        .map(
          ({ name }) =>
            `${name}: shut. It has no guard, and ${bridge} carries a network of the server's.`,
        ),
    ),
    ...objects
      .filter(({ bridge }) => !troubled.has(bridge))
      .map(({ name, state, reason, tap, cookie, flowCount }) =>
        reason
          ? `${name}: ${state}. ${reason}`
          : `${name}: ${state}${tap ? ` on ${tap}` : ''}${cookie ? `, ${flowCount} flows with cookie ${cookie}` : ''}`,
      ),
  ];
}
