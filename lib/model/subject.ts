export const SUBJECT_KINDS = [
  'security_group',
  'port_group',
  'address_group',
  'interface',
  'network',
] as const;

/** A subject that a project owns. A rule's status is its group's. */
export interface ProjectSubject {
  readonly kind: (typeof SUBJECT_KINDS)[number];
  readonly id: string;
}

export const ENFORCED_KINDS = [...SUBJECT_KINDS, 'port_security', 'operator_policy'] as const;

/** An object whose enforcement can be asked about: a project's, a PortSecurity on a host, or an operator policy. */
export interface Subject {
  readonly kind: (typeof ENFORCED_KINDS)[number];
  readonly id: string;
}
