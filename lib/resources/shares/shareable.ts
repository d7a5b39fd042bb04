import type { Db } from '@/lib/db/database';
import type { ResourceKind } from '@/lib/model/kinds';
import type { SharedKind } from '@/lib/model/schemas/shares';

import { asUsers, type User, USER_COLUMNS } from '../common/in-use';

export interface ShareRow {
  id: string;
  project_id: string;
  target_project: string;
  speaks_tenant: boolean;
  action: string;
  object_id: string;
}

interface Tables {
  objects: { findFirst(args: { where: object }): Promise<{ project_id: string } | null> };
  shares: {
    createMany(args: { data: ShareRow }): Promise<unknown>;
    updateMany(args: { where: { id: string }; data: Partial<ShareRow> }): Promise<unknown>;
    deleteMany(args: { where: { id: string } }): Promise<unknown>;
  };
}

export const RULE_COLUMNS = {
  port_group: 'port_group_id',
  security_group: 'remote_group_id',
  address_group: 'remote_address_group_id',
} as const;

export function tablesOf(db: Db, kind: ResourceKind<{ isShareable: true }>): Tables {
  switch (kind) {
    case 'port_group':
      return { objects: db.portGroup, shares: db.portGroupShare };
    case 'security_group':
      return { objects: db.securityGroup, shares: db.securityGroupShare };
    case 'address_group':
      return { objects: db.addressGroup, shares: db.addressGroupShare };
    case 'network':
      return { objects: db.network, shares: db.networkShare };
  }
}

/** The groups and interfaces that use an object, outside the projects given. */
export async function usersOutside(
  db: Db,
  object: { kind: SharedKind; id: string },
  projectIds: string[],
): Promise<User[]> {
  const project_id = { notIn: projectIds };
  if (object.kind === 'network') {
    const where = { project_id, network_id: object.id };
    return asUsers('interface', await db.interface.findMany({ where, select: USER_COLUMNS }));
  }
  const groups = await db.securityGroup.findMany({
    where: { project_id, rules: { some: { [RULE_COLUMNS[object.kind]]: object.id } } },
    select: USER_COLUMNS,
  });
  const members = await db.interface.findMany({
    where: { project_id, memberships: { some: { security_group_id: object.id } } },
    select: USER_COLUMNS,
  });
  return [...asUsers('security_group', groups), ...asUsers('interface', members)];
}
