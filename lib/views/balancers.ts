import { loadPolicy } from '@/lib/analysis/visible-policy';
import type { BalancerForm } from '@/lib/balancers/form';
import { BACKEND_RULE_DESCRIPTION } from '@/lib/balancers/names';
import type { Read } from '@/lib/model/context';
import {
  containing,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import type { CaptionedCoverage } from '@/lib/policy/coverage/captions';
import { ROWS_PER_PAGE } from '@/lib/policy/coverage/coverage';
import { layerOf } from '@/lib/policy/coverage/lanes';
import { sourceRowsOf } from '@/lib/policy/coverage/sources';
import type { MapChange } from '@/lib/policy/coverage/types';
import { changesInLane } from '@/lib/policy/impact/on-map';
import { commonPolicies } from '@/lib/policy/operator/common-policies';
import { isOperatorRule } from '@/lib/policy/operator/holder';
import { portSet } from '@/lib/policy/port-set';
import { subtractEdges } from '@/lib/policy/sets/edges';
import { servicesOnPorts } from '@/lib/policy/sets/service-set';
import { listNeededPorts, type NeededPort } from '@/lib/resources/clusters/ports';
import { findBalancer, presentBalancer, WITH_ADDRESSES } from '@/lib/resources/clusters/read';
import type { Balancer, Named } from '@/lib/resources/clusters/schema';
import { NODES } from '@/lib/resources/clusters/targets';

import type { ClusterView } from './clusters';
import { mapInputOf, viewMap } from './coverage';

// These check no permission: a `ClusterView` is proof of it.

export interface BalancerRow extends Balancer {
  frontends: Named[];
  backends: Named[];
}

export interface BalancerView extends BalancerRow {
  stack: string;
  /** Absent when it comes from manifests. */
  form: BalancerForm | undefined;
}

export type PortRow = NeededPort & { id: string };

export interface BackendMap extends CaptionedCoverage {
  /** The ports that are open and not needed, marked as `exact` would close them. */
  changes: MapChange[];
}

export async function viewBalancers(
  read: Read,
  cluster: ClusterView,
  params: SearchParams,
): Promise<TablePage<BalancerRow>> {
  const query = parseTableQuery(params, ['name']);
  const where = { cluster_id: cluster.id, name: containing(query.q) };
  return loadTablePage(query, await read.db.balancer.count({ where }), async (window) => {
    const orderBy = [{ name: query.order }, { id: query.order }];
    const rows = await read.db.balancer.findMany({
      where,
      orderBy,
      include: WITH_ADDRESSES,
      ...window,
    });
    const balancers = rows.map(presentBalancer);
    return balancers.map(await groupNamer(read, balancers));
  });
}

export async function viewBalancer(
  read: Read,
  cluster: ClusterView,
  id: string,
): Promise<BalancerView> {
  const row = await findBalancer(read, cluster, id);
  const balancer = presentBalancer(row);
  const where = { cluster_id: cluster.id, key: row.stack };
  const form = (await read.db.clusterManifest.findFirst({ where }))?.form;
  return {
    ...(await groupNamer(read, [balancer]))(balancer),
    stack: row.stack,
    form: form ? (JSON.parse(form) as BalancerForm) : undefined,
  };
}

export async function viewNeededPorts(
  read: Read,
  cluster: ClusterView,
  params: SearchParams,
  stack?: string,
): Promise<TablePage<PortRow>> {
  const query = parseTableQuery(params, ['port']);
  const q = query.q.toLowerCase();
  const rows = (await listNeededPorts(read, cluster.id, stack))
    .filter(
      ({ port, users }) => `${port}` === q || users.some(({ service }) => service.includes(q)),
    )
    .map((row) => ({ ...row, id: `${row.protocol} ${row.port}` }));
  return loadTablePage(query, rows.length, ({ skip, take }) => rows.slice(skip, skip + take));
}

/** The groups that hold the backend rules: of the whole cluster, or those that one balancer needs. */
export async function viewTargetGroups(
  read: Read,
  { id, use }: ClusterView,
  stack?: string,
): Promise<Named[]> {
  const ids = stack === undefined ? use.target_groups : await targetsOf(read, id, stack);
  return namesOf(read, ids);
}

export async function viewBackendMap(
  read: Read,
  { id, project_id, use }: ClusterView,
): Promise<BackendMap> {
  const where = { project_id, managed_by: id, description: BACKEND_RULE_DESCRIPTION };
  const target = { projectId: project_id, groupIds: use.target_groups };
  const policy = await loadPolicy(read, where);
  const operatorPolicies = commonPolicies(policy.operatorPolicies, target);
  const input = mapInputOf({ ...policy, operatorPolicies }, { target, portSecurity: true });
  const rows = sourceRowsOf(input.filter, 'ingress', input).slice(0, ROWS_PER_PAGE);
  const changes = rows.flatMap((row) =>
    layerOf(row.entries.filter(({ rule }) => !isOperatorRule(rule))).lanes.flatMap(
      ({ protocol, ports }) => {
        const needed = use.protocols.find((each) => each.protocol === protocol)?.needed ?? [];
        const extra = subtractEdges(ports, servicesOnPorts(portSet(needed), 0));
        return changesInLane({ rowKey: row.heading.key, effect: 'closes' }, protocol, extra);
      },
    ),
  );
  return { ...viewMap(input, 'ingress', {}), changes };
}

async function targetsOf({ db }: Read, cluster_id: string, stack: string): Promise<string[]> {
  const needs = await db.backendNeed.findMany({
    where: { cluster_id, stack },
    include: { cluster: true },
  });
  return needs.flatMap(({ target, cluster }) =>
    target === NODES ? cluster.node_group_ids : target,
  );
}

async function groupNamer(
  read: Read,
  all: readonly Balancer[],
): Promise<(one: Balancer) => BalancerRow> {
  const groups = await namesOf(
    read,
    all.flatMap((each) => [...each.frontend_groups, ...each.backend_groups]),
  );
  const among = (ids: string[]): Named[] => groups.filter(({ id }) => ids.includes(id));
  return (one) => ({
    ...one,
    frontends: among(one.frontend_groups),
    backends: among(one.backend_groups),
  });
}

function namesOf({ db }: Read, ids: readonly string[]): Promise<Named[]> {
  const where = { id: { in: [...new Set(ids)] } };
  return db.securityGroup.findMany({
    where,
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  });
}
