export const SUBJECT_KINDS = [
  'security_group',
  'port_group',
  'address_group',
  'interface',
  'network',
] as const;

/** An object whose enforcement can be asked about. A rule's status is its group's. */
export interface Subject {
  readonly kind: (typeof SUBJECT_KINDS)[number];
  readonly id: string;
}

export const ENFORCED_KINDS = [...SUBJECT_KINDS, 'port_security'] as const;

/** A project's object, or a PortSecurity that an operator put on a host. */
export interface Enforced {
  readonly kind: (typeof ENFORCED_KINDS)[number];
  readonly id: string;
}
