import type { Lab } from '@/lib/lab';

import type { Client } from '../support/client';

const RULE_LABEL = /portcullis:security_group_rule_id"?="?([\w-]{36}(?: [\da-f-]{36})*)/g;

/**
 * The rules and interfaces that only the API, or only the northbound database, has. It asks
 * ovn-nbctl, and not the server's own view. A rule on an empty port group has no ACL.
 */
export async function unmatchedInNorthbound(admin: Client, lab: Lab): Promise<string[]> {
  const empty = (await admin.list('port_group')).filter(({ ports }) => ports.length === 0);
  const rules = (await admin.list('security_group_rule')).filter(
    (rule) => !empty.some(({ id }) => id === rule.port_group_id),
  );
  const stored = new Set<string>([...rules, ...(await admin.list('port'))].map(({ id }) => id));

  const labels = await lab.nbctl('--bare', '--columns=external_ids', 'list', 'ACL');
  const ports = await lab.nbctl('--bare', '--columns=name', 'list', 'Logical_Switch_Port');
  const live = new Set([
    ...[...labels.matchAll(RULE_LABEL)].flatMap(([, ids]) => ids!.split(' ')),
    ...ports.split('\n').filter(Boolean),
  ]);
  return [...stored, ...live].filter((id) => stored.has(id) !== live.has(id));
}
