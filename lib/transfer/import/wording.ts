import type { ImportProgress, ImportSummary } from './schema';

type Shortfall = ImportSummary['shortfalls'][number];

const QUOTA_NOUNS: Record<Shortfall['resource'], string> = {
  security_group: 'security groups',
  security_group_rule: 'rules',
  port_group: 'port groups',
};

export function describeProgress({ stage, done, total }: ImportProgress): string {
  if (stage === 'comparing') return 'Comparing with the project';
  if (stage === 'checking') return 'Working out what opens and closes';
  return `${done.toLocaleString('en')} of ${total.toLocaleString('en')} rules`;
}

export function describeShortfall({ resource, limit, needed }: Shortfall): string {
  const [allowed, wanted] = [limit, needed].map((count) => count.toLocaleString('en'));
  return `The quota of ${QUOTA_NOUNS[resource]} is ${allowed}, and this needs ${wanted}.`;
}

export function changesAnything({ groups, rules }: ImportSummary): boolean {
  return rules.create + rules.remove > 0 || groups.some((group) => group.is_new);
}
