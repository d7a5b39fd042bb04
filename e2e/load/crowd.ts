import { seededRandom, times } from '@/bench/support/seed';

import type { Client, Json } from '../support/client';
import { nextRequest, type Scene } from './moves';

const PROJECTS = 5;
/** Clients pick among so few objects of a kind that they keep meeting on them. */
const REMEMBERED = 3;
const NO_ID = '00000000-0000-4000-8000-000000000000';

export interface Answered {
  method: string;
  path: string;
  status: number;
  ms: number;
}

interface Project {
  member: Client;
  newest: Map<string, string[]>;
}

/**
 * Runs clients that each send one call after another, while `goesOn` says so. Each client's
 * choices are seeded; the order in which their calls meet is left to the machine.
 */
export async function runCrowd(
  admin: Client,
  clients: number,
  goesOn: (answered: readonly Answered[]) => boolean,
): Promise<Answered[]> {
  const projects = await Promise.all(times(PROJECTS, () => addProject(admin)));
  const answered: Answered[] = [];

  async function runClient(index: number) {
    const roll = seededRandom(7919 * (index + 1));
    const own = projects[index % PROJECTS]!;
    const anyProject = () => projects[roll(PROJECTS)]!;
    const scene: Scene = {
      me: own.member,
      roll,
      some(kind) {
        const ids = (roll(5) === 0 ? anyProject() : own).newest.get(kind) ?? [];
        return ids[roll(REMEMBERED) % ids.length] ?? NO_ID;
      },
      someProject: () => anyProject().member.projectId,
    };
    while (goesOn(answered)) {
      const { method, path, body } = nextRequest(scene);
      // An operator reaches the same objects from another project, by other locks.
      const caller = method !== 'POST' && roll(10) === 0 ? admin : own.member;
      const start = performance.now();
      const { status, body: reply } = await caller.call(method, path, body);
      answered.push({ method, path, status, ms: performance.now() - start });
      if (status === 201) remember(own, reply);
      if (status === 204 && method === 'DELETE') projects.forEach((each) => forget(each, path));
    }
  }

  await Promise.all(times(clients, runClient));
  return answered;
}

async function addProject(admin: Client): Promise<Project> {
  const member = await admin.addAccount();
  const project = { member, newest: new Map() };
  remember(project, { network: await member.createNetwork('10.0.0.0/24') });
  for (const kind of ['security_group', 'security_group', 'port_group', 'address_group']) {
    remember(project, { [kind]: await member.create(kind) });
  }
  return project;
}

function remember({ newest }: Project, reply: Json) {
  for (const [kind, { id }] of Object.entries<Json>(reply)) {
    if (id) newest.set(kind, [...(newest.get(kind) ?? []), id].slice(-REMEMBERED));
  }
}

function forget({ newest }: Project, path: string) {
  for (const [kind, ids] of newest) {
    newest.set(
      kind,
      ids.filter((id) => !path.endsWith(id)),
    );
  }
}
