import { knowsOperatorRules } from '@/lib/formats/agent-protocol';
import type { HostWithAgent } from '@/lib/views/hosts';

/** All that an operator should look into on a host, as sentences. */
export function warningsOf({ agent, mappings }: HostWithAgent): string[] {
  const { refusal, report, removals, chassis } = agent;
  const open = report?.bridges.filter(
    ({ name, isClosed }) =>
      isClosed === undefined &&
      mappings.some(({ bridge, is_closed }) => is_closed && bridge === name),
  );
  const failures = Object.values(report?.objects ?? {}).filter(({ state }) => state === 'failed');
  const all = [
    refusal && `An agent was turned away. ${refusal}`,
    report?.problem,
    report?.diskProblem,
    report &&
      mappings.length > 0 &&
      !knowsOperatorRules(report) &&
      "The agent is too old to enforce operator policies and a quarantine's forensic sources. Upgrade it.",
    removals.length > 0 &&
      `Deleted or moved away, with flows that may still be in the switch: ${removals.map(({ name }) => name).join(', ')}.`,
    ...(open ?? []).map(
      ({ name }) => `A new port on ${name} passes everything. Upgrade the agent.`,
    ),
    chassis?.problem,
    ...(report?.bridges.flatMap(({ warnings }) => warnings) ?? []),
    ...failures.map(({ reason }) => reason),
  ];
  return [...new Set(all.flatMap((sentence) => sentence || []))];
}
