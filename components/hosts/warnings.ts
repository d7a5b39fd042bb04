import type { HostWithAgent } from '@/lib/services/views/hosts';

/** All that an operator should look into on a host, as sentences. */
export function warningsOf({ agent: { refusal, report } }: HostWithAgent): string[] {
  const failures = Object.values(report?.objects ?? {}).filter(({ state }) => state === 'failed');
  const all = [
    refusal && `An agent was turned away. ${refusal}`,
    report?.problem,
    ...(report?.bridges.flatMap(({ warnings }) => warnings) ?? []),
    ...failures.map(({ reason }) => reason),
  ];
  return [...new Set(all.flatMap((sentence) => sentence || []))];
}
