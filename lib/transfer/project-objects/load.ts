import type { Prisma } from '@/lib/db/database';
import type { Contents } from '@/lib/formats/flatten';
import { type GroupRule, ruleKey } from '@/lib/formats/import/compare';
import { authorize, usableBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { toRange } from '@/lib/model/schemas/port-group-entries';
import { compareRanges, type PortRange } from '@/lib/policy/port-set';

export interface StoredObject {
  id: string;
  name: string;
  description: string;
  tags: string[];
  project_id: string;
  project: { name: string };
  revision_number: number;
  managed_by?: string | null;
}

export type RuleRow = Prisma.RuleModel;
export type StoredGroup = StoredObject & { stateful: boolean };

/** All that the actor's project owns or has been given, for work on the project as a whole. */
export interface ProjectObjects {
  projectId: string;
  objects: {
    security_group: StoredGroup[];
    port_group: StoredObject[];
    address_group: StoredObject[];
  };
  contents: Contents;
  /** The project's own, but for those that a cluster manages. */
  rules: RuleRow[];
  /** The group and fingerprint of each of those others. */
  clusterRules: ReadonlySet<string>;
  origins: ReadonlyMap<string, Prisma.OriginModel>;
}

export async function loadProjectObjects(read: Read): Promise<ProjectObjects> {
  authorize(read, 'policy:read');
  const { db, actor } = read;
  const own = { project_id: actor.projectId };
  const where = usableBy(actor.projectId);
  const project = { select: { name: true } };
  const security_group = await db.securityGroup.findMany({ where, include: { project } });
  const port_group = await db.portGroup.findMany({ where, include: { project, ranges: true } });
  const address_group = await db.addressGroup.findMany({ where, include: { project } });
  const rules = await db.rule.findMany({ where: own });
  const origins = await db.origin.findMany({ where: own });

  const ports = port_group.map(({ id, ranges }): [string, PortRange[]] => [
    id,
    ranges.map(toRange).sort(compareRanges),
  ]);
  return {
    projectId: actor.projectId,
    objects: { security_group, port_group, address_group },
    contents: {
      ports: new Map(ports),
      addresses: new Map(address_group.map(({ id, addresses }) => [id, addresses])),
    },
    rules: rules.filter((rule) => !rule.managed_by),
    clusterRules: new Set(rules.filter((rule) => rule.managed_by).map(ruleKey)),
    origins: new Map(origins.map((origin) => [origin.object_id, origin])),
  };
}

/** A group cannot hold the same rule twice, so a file may not repeat one of a cluster's. */
export function isClusterRule({ clusterRules }: ProjectObjects, rule: GroupRule): boolean {
  return clusterRules.size > 0 && clusterRules.has(ruleKey(rule));
}

/** Whether files may describe and change it: it is the project's own, and no cluster manages it. */
export function isEditable({ projectId }: ProjectObjects, object: StoredObject): boolean {
  return object.project_id === projectId && !object.managed_by;
}
