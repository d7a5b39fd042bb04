import type { ObjectKind } from '../context';

/** An object as the log keeps it: as the API showed it then. */
export type Snapshot = Readonly<Record<string, unknown>>;

interface KindTraits {
  /** By default the kind's own name, with spaces. */
  noun?: string;
  /** The attribute that names the object in whose history this one's changes also stand. */
  parent?: string;
  operatorsOnly?: true;
}

/** The kinds that the page offers as filters. One that is missing here is still logged and shown. */
const KINDS = {
  rule: { parent: 'security_group_id' },
  security_group: {},
  port_group: {},
  address_group: {},
  interface: {},
  instance: { noun: 'instance data of interface' },
  network: {},
  subnet: { parent: 'network_id' },
  share: { parent: 'object_id' },
  cluster: {},
  guardrail: {},
  host: { operatorsOnly: true },
  chassis: { operatorsOnly: true },
  binding: { noun: 'binding of interface', operatorsOnly: true },
  adoption: { noun: 'adopted port', operatorsOnly: true },
  withdrawal: { noun: "adopted port's addresses", operatorsOnly: true },
  rack_switch: { operatorsOnly: true },
  wiring: { noun: 'wiring of host', operatorsOnly: true },
  port_security: { noun: 'PortSecurity', operatorsOnly: true },
  balancer: { noun: 'load balancer', parent: 'cluster_id' },
  manifest: { parent: 'cluster_id' },
  quota: { noun: 'quotas' },
  project: { operatorsOnly: true },
  user: { operatorsOnly: true },
  role_assignment: { noun: 'role', parent: 'user_id', operatorsOnly: true },
  application_credential: { parent: 'user_id', operatorsOnly: true },
} satisfies Partial<Record<ObjectKind, KindTraits>>;

const TRAITS: ReadonlyMap<string, KindTraits> = new Map(Object.entries(KINDS));

export const LISTED_KINDS = [...TRAITS.keys()];
export const OPERATORS_KINDS = LISTED_KINDS.filter((kind) => TRAITS.get(kind)?.operatorsOnly);

export function nounOf(kind: string): string {
  return TRAITS.get(kind)?.noun ?? kind.replaceAll('_', ' ');
}

export function subjectIdOf(kind: string, id: string, object: Snapshot): string {
  const parent = object[TRAITS.get(kind)?.parent ?? ''];
  return typeof parent === 'string' ? parent : id;
}
