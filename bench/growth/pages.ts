import assert from 'node:assert/strict';

import type { Actor } from '@/lib/auth/permissions';
import type { Read } from '@/lib/model/context';
import type { Subject } from '@/lib/model/subject';
import type { SearchParams } from '@/lib/model/table-query';
import type { Runtime } from '@/lib/runtime';
import { viewInterface, viewInterfaceCoverage, viewInterfaces } from '@/lib/views/interfaces';
import { viewNetworks } from '@/lib/views/networks';
import { viewPortGroups } from '@/lib/views/port-groups';
import { viewSecurityGroups } from '@/lib/views/security-groups';

import type { Samples } from './seed';

type Page = (runtime: Runtime, samples: Samples) => Promise<void>;
type View = (read: Read, params: SearchParams) => Promise<{ rows: readonly { id: string }[] }>;

function actorOf({ projectId, projectName }: Samples, role: Actor['role']): Actor {
  return { userId: 'bench', userName: 'bench', projectId, projectName, role };
}

async function loadStatuses(runtime: Runtime, subjects: Subject[]): Promise<void> {
  const statuses = await runtime.enforcement.statuses(subjects);
  assert(statuses.length > 0 && statuses.every(({ state }) => state === 'applied'));
}

function list(kind: Subject['kind'], view: View, role: Actor['role'] = 'member'): Page {
  return async (runtime, samples) => {
    const params = role === 'admin' ? { tab: 'all' } : {};
    const { rows } = await runtime.read(actorOf(samples, role), (read) => view(read, params));
    await loadStatuses(
      runtime,
      rows.map(({ id }) => ({ kind, id })),
    );
  };
}

/** What the panel's pages read, without the rendering. */
export const PAGES = {
  'Security groups page': list('security_group', viewSecurityGroups),
  'Interfaces page': list('interface', viewInterfaces),
  'Port groups page': list('port_group', viewPortGroups),
  'Networks page': list('network', viewNetworks),
  "Interfaces page, every project's": list('interface', viewInterfaces, 'admin'),
  async "An interface's map"(runtime, samples) {
    const id = samples.interfaceId;
    const { ingress } = await runtime.read(actorOf(samples, 'member'), async (read) =>
      viewInterfaceCoverage(read, await viewInterface(read, id)),
    );
    assert(ingress.coverage.rows.length > 0);
    await loadStatuses(runtime, [{ kind: 'interface', id }]);
  },
} satisfies Record<string, Page>;

export type PageName = keyof typeof PAGES;
