import type { AddressGroup } from '../address-groups/schema';
import type { Change } from '../context';
import type { Interface } from '../interfaces/schema';
import type { Network } from '../networks/schema';
import type { PortGroup } from '../port-groups/schema';
import type { SecurityGroupRule } from '../rules/schema';
import type { SecurityGroup } from '../security-groups/schema';

interface Objects {
  address_group: AddressGroup;
  interface: Interface;
  network: Network;
  port_group: PortGroup;
  rule: SecurityGroupRule;
  security_group: SecurityGroup;
}

export interface NetChange<T> {
  id: string;
  before: T | undefined;
  after: T | undefined;
}

/** Each object of one kind as it was before the whole write and is after it. */
export function netChanges<Kind extends keyof Objects>(
  changes: readonly Change[],
  kind: Kind,
): NetChange<Objects[Kind]>[] {
  const byId = new Map<string, NetChange<object>>();
  for (const { id, before, after } of changes.filter((change) => change.kind === kind)) {
    byId.set(id, { id, before: (byId.get(id) ?? { before }).before, after });
  }
  return [...byId.values()] as NetChange<Objects[Kind]>[];
}

/** The one or two states that a changed object has. */
export function statesOf<T>({ before, after }: NetChange<T>): T[] {
  return [before, after].filter((state) => state !== undefined);
}
