import { denialReason } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';
import type { ForeignPorts } from '@/lib/model/foreign-ports';
import type { Adoption, PortCondition, ShownPort } from '@/lib/model/schemas/adoption';
import {
  firstParam,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import { lookAround, portKey } from '@/lib/resources/adoption/inventory';
import { presentAdoption } from '@/lib/resources/adoption/present';
import { listAdoptions, listUnmanaged, WITH_INTERFACE } from '@/lib/resources/adoption/read';
import { getInterface } from '@/lib/resources/interfaces/read';

import { type GroupChoice, viewInterfaceChoices } from './interfaces';

export type UnmanagedRow = ShownPort & { id: string };
export type AdoptedRow = Adoption & { id: string; projectName: string };

export interface Adopting {
  ports: UnmanagedRow[];
  projects: { id: string; name: string }[];
  /** The project whose groups these are. */
  projectId: string;
  groups: GroupChoice[];
}

interface AdoptionPage {
  unmanaged: TablePage<UnmanagedRow>;
  adopted: TablePage<AdoptedRow>;
  unseen: string[];
  adopting?: Adopting;
  accepting?: { adoption: Adoption; port: ShownPort };
}

export interface InterfaceAdoption {
  condition: PortCondition;
  foreignAclCount: number;
  /** For operators: the owner's names and ACLs can tell of other projects' guests. */
  details?: Adoption;
}

export async function viewAdoptionPage(
  read: Read,
  ovn: ForeignPorts,
  params: SearchParams,
): Promise<AdoptionPage> {
  const { ports, unseen } = await listUnmanaged(read, ovn);
  const projects = await read.db.project.findMany({
    select: { id: true, name: true },
    orderBy: { name: 'asc' },
  });
  const projectNames = new Map(projects.map(({ id, name }) => [id, name]));
  const unmanaged = ports.map((port) => ({ ...port, id: portKey(port.host, port.name) }));
  const adopted = (await listAdoptions(read, ovn)).map((adoption) => ({
    ...adoption,
    id: adoption.interface_id,
    projectName: projectNames.get(adoption.project_id) ?? '',
  }));
  const page: AdoptionPage = {
    unmanaged: await pageOf(unmanaged, params),
    adopted: await pageOf(adopted, params),
    unseen,
  };

  const panel = firstParam(params, 'panel');
  const adoption = adopted.find(({ id }) => id === firstParam(params, 'item'));
  if (panel === 'accept' && adoption?.port) page.accepting = { adoption, port: adoption.port };

  const chosen = new Set([params.item ?? params.port ?? []].flat());
  const wanted = unmanaged.filter(({ id, obstacle }) => chosen.has(id) && !obstacle);
  if (panel === 'adopt' && wanted.length > 0) {
    const named = firstParam(params, 'project') ?? '';
    const projectId = projectNames.has(named) ? named : read.actor.projectId;
    const { groups } = await viewInterfaceChoices(read, projectId);
    page.adopting = { ports: wanted, projects, projectId, groups };
  }
  return page;
}

/** Undefined for an interface that Portcullis made. */
export async function viewInterfaceAdoption(
  read: Read,
  ovn: ForeignPorts,
  interfaceId: string,
): Promise<InterfaceAdoption | undefined> {
  const { id } = await getInterface(read, interfaceId);
  const where = { interface_id: id };
  const stored = await read.db.adoption.findUnique({ where, include: WITH_INTERFACE });
  if (!stored) return undefined;
  const adoption = presentAdoption(stored, (await lookAround(read, ovn))(stored));
  return {
    condition: adoption.condition,
    foreignAclCount: adoption.port?.foreign_acls.length ?? 0,
    details: denialReason(read.actor, 'hosts:manage') ? undefined : adoption,
  };
}

function pageOf<Row extends ShownPort | Adoption>(
  rows: readonly Row[],
  params: SearchParams,
): Promise<TablePage<Row>> {
  const query = parseTableQuery(params, ['switch']);
  const matching = rows.filter((row) =>
    [row.name, row.switch, row.host ?? '', ...row.addresses].some((text) =>
      text.toLowerCase().includes(query.q.toLowerCase()),
    ),
  );
  return loadTablePage(query, matching.length, ({ skip, take }) =>
    matching.slice(skip, skip + take),
  );
}
