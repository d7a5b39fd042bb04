/** What a switch has to know about. A `member_set` is a group's addresses, a `rule_set` its rules. */
export const COMPILED_KINDS = [
  'address_group',
  'chassis',
  'host',
  'interface',
  'member_set',
  'network',
  'operator_policy',
  'port_group',
  'port_security',
  'rule',
  'rule_set',
  'security_group',
  'wiring',
] as const;

export type CompiledKind = (typeof COMPILED_KINDS)[number];

export type ObjectKey = `${CompiledKind}:${string}`;

export function objectKey(kind: CompiledKind, id: string): ObjectKey {
  return `${kind}:${id}`;
}

export function splitKey(key: ObjectKey): { kind: CompiledKind; id: string } {
  const colon = key.indexOf(':');
  return { kind: key.slice(0, colon) as CompiledKind, id: key.slice(colon + 1) };
}

/** Queued with every change to an operator policy, since a new one may reach any interface. */
export const ANY_OPERATOR_POLICY = objectKey('operator_policy', 'any');
