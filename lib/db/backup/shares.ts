import type pg from 'pg';

import { type Latest, runSteps, type Step } from './steps';

interface SharedKind {
  noun: string;
  objects: string;
  shares: string;
  /** Selects `id` and `project_id` for each use of an object by a project. */
  uses: string;
}

const inRules = (column: string): string =>
  `SELECT ${column} AS id, project_id FROM securitygrouprules`;

const KINDS: SharedKind[] = [
  {
    noun: 'port group',
    objects: 'security_groups_port_groups',
    shares: 'security_groups_port_group_rbacs',
    uses: inRules('port_group_id'),
  },
  {
    noun: 'address group',
    objects: 'address_groups',
    shares: 'address_group_rbacs',
    uses: inRules('remote_address_group_id'),
  },
  {
    noun: 'security group',
    objects: 'securitygroups',
    shares: 'security_group_rbacs',
    uses: `${inRules('remote_group_id')} UNION ALL
      SELECT security_group_id, project_id FROM memberships JOIN interfaces ON id = interface_id`,
  },
  {
    noun: 'network',
    objects: 'networks',
    shares: 'network_rbacs',
    uses: 'SELECT network_id AS id, project_id FROM interfaces',
  },
];

export const SHARE_TABLES = KINDS.map(({ shares }) => shares);

/** A share that the restored rules or interfaces need cannot go, so it stops the restore or stays. */
export async function keepSharesRevoked(
  client: pg.ClientBase,
  latest: Latest,
  { bringBackShares }: { bringBackShares: boolean },
): Promise<string[]> {
  const run = (step: (kind: SharedKind) => Step): Promise<string[]> =>
    runSteps(client, latest, KINDS.map(step));
  await run(addNarrowed);
  const dropped = await run(dropUnused);
  const needed = await run(listRevoked);
  if (needed.length > 0 && !bringBackShares) {
    throw new Error(
      `Rules or interfaces in the backup need shares that were revoked since: ${needed.join('; ')}. ` +
        'Nothing was restored. Pass "--bring-back shares" to restore these shares too.',
    );
  }
  return [
    ...dropped.map((share) => `The share of ${share} stays revoked.`),
    ...needed.map((share) => `The share of ${share} is back, since the backup uses it.`),
  ];
}

/** What was shared with everyone, and is now with some, stays shared with those. */
function addNarrowed({ shares }: SharedKind): Step {
  const columns = 'project_id, target_project, action, speaks_tenant, object_id';
  return `INSERT INTO ${shares} (id, ${columns})
    SELECT CASE WHEN l.id IN (SELECT id FROM ${shares}) THEN gen_random_uuid()::text ELSE l.id END, ${columns}
    FROM latest_${shares} l
    WHERE object_id IN (SELECT object_id FROM ${shares} s WHERE target_project = '*' AND ${isRevoked(shares)})
      AND target_project IN (SELECT id FROM projects) AND project_id IN (SELECT id FROM projects)
    ON CONFLICT DO NOTHING`;
}

function dropUnused(kind: SharedKind): Step {
  const { shares, objects, uses } = kind;
  return `DELETE FROM ${shares} s USING ${objects} o
    WHERE o.id = s.object_id AND ${isRevoked(shares)} AND NOT EXISTS (
      SELECT FROM (${uses}) used
      WHERE used.id = o.id AND used.project_id <> o.project_id
        AND s.target_project IN (used.project_id, '*')
        AND NOT EXISTS (
          SELECT FROM latest_${shares} l
          WHERE l.object_id = o.id AND l.target_project = used.project_id))
    RETURNING ${describe(kind)} AS note`;
}

function listRevoked(kind: SharedKind): Step {
  return `SELECT ${describe(kind)} AS note FROM ${kind.shares} s
    JOIN ${kind.objects} o ON o.id = s.object_id WHERE ${isRevoked(kind.shares)}`;
}

function isRevoked(shares: string): string {
  return `NOT EXISTS (SELECT FROM latest_${shares} l
    WHERE l.object_id = s.object_id AND l.target_project IN (s.target_project, '*'))`;
}

function describe({ noun }: SharedKind): string {
  return `format('${noun} %s with %s', coalesce(nullif(o.name, ''), o.id),
    coalesce((SELECT name FROM projects WHERE id = s.target_project), 'every project'))`;
}
