import { type CompiledKind, objectKey } from '@/lib/compile/object-key';

import { type KindDescriptor, lastState, NOT_ENFORCED } from './descriptor';

/** Whether an adopted port's addresses stand for its groups. */
export interface Withdrawal {
  name: string;
  is_withdrawn: boolean;
  security_groups: string[];
}

const OPERATORS = { audience: 'operators', parent: null, references: {}, resource: null } as const;

/** One that the backends follow under its own key. */
function compiled(kind: CompiledKind, noun: string) {
  return {
    ...OPERATORS,
    noun,
    keys: ({ id }) => [objectKey(kind, id)],
    awaited: () => null,
  } satisfies KindDescriptor<object>;
}

export const host = compiled('host', 'host');
export const chassis = compiled('chassis', 'chassis');
export const wiring = compiled('wiring', 'wiring of host');

export const portSecurity = {
  ...compiled('port_security', 'PortSecurity'),
  awaited: ({ id }) => ({ kind: 'port_security', id }),
} satisfies KindDescriptor<object>;

export const withdrawal = {
  ...OPERATORS,
  noun: "adopted port's addresses",
  references: { security_groups: true },
  keys: (change) => [
    objectKey('interface', change.id),
    ...lastState(change).security_groups.map((id) => objectKey('member_set', id)),
  ],
  awaited: () => null,
} satisfies KindDescriptor<Withdrawal>;

// The switches hear of these through the interface or the host that changes with them.
export const adoption = { ...OPERATORS, ...NOT_ENFORCED, noun: 'adopted port' };
export const binding = { ...OPERATORS, ...NOT_ENFORCED, noun: 'binding of interface' };
export const rackSwitch = { ...OPERATORS, ...NOT_ENFORCED, noun: 'rack switch' };
export const shutTap = { ...OPERATORS, ...NOT_ENFORCED, noun: 'shut tap' };
