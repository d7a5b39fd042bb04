import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';

import type { Client } from '@/e2e/support/client';
import { BRIDGE, enrolHost, startAgent } from '@/e2e/support/hosts';
import { plugIn } from '@/e2e/support/packets';
import { startPostgres } from '@/e2e/support/postgres';
import { ovnOf, startTestServer } from '@/e2e/support/server';
import { type Guest, type Lab, startLab } from '@/lib/lab';
import type { Subject } from '@/lib/model/subject';
import type { Runtime } from '@/lib/runtime';

/** A lab, a server that drives it, and a member with a network. */
export interface Stage {
  lab: Lab;
  runtime: Runtime;
  member: Client;
  networkId: string;
  addGuest(groupIds: string[]): Promise<Guest>;
}

const PATIENCE_MS = 60_000;

export async function onStage<T>(
  backend: 'ovn' | 'agent',
  work: (stage: Stage) => Promise<T>,
): Promise<T> {
  const running: { stop(): Promise<void> }[] = [];
  const keep = <Part extends (typeof running)[number]>(part: Part): Part => {
    running.unshift(part);
    return part;
  };
  try {
    const isOvn = backend === 'ovn';
    const lab = keep(await startLab({ ovn: isOvn }));
    const databaseUrl = await keep(await startPostgres({ durable: true })).createDatabase();
    const ovn = isOvn ? ovnOf(lab) : undefined;
    const { admin, runtime, url } = keep(await startTestServer({ databaseUrl, ovn }));
    const member = await admin.addAccount();
    const { id: network_id } = await member.createNetwork('10.0.0.0/24');
    const host = isOvn ? undefined : await enrolHost(admin, 'compute-1', { [BRIDGE]: network_id });
    if (host) {
      await lab.addBridge(BRIDGE);
      keep(await startAgent(lab, url, host.token));
    }
    const addGuest = async (security_groups: string[]): Promise<Guest> => {
      const { id } = await member.create('port', { network_id, security_groups });
      const port = await admin.update('port', id, host ? { 'binding:host_id': host.name } : {});
      const guest = await plugIn(lab, port, host && BRIDGE);
      await untilEnforced({ runtime }, { kind: 'interface', id });
      return guest;
    };
    return await work({ lab, runtime, member, networkId: network_id, addGuest });
  } finally {
    for (const part of running) await part.stop();
  }
}

export async function untilEnforced(
  { runtime }: Pick<Stage, 'runtime'>,
  subject: Subject,
): Promise<void> {
  const deadline = Date.now() + PATIENCE_MS;
  // A status also settles while a port is yet to be noticed.
  for (;;) {
    const { state, reason } = await runtime.enforcement.settle(subject, PATIENCE_MS);
    if (state === 'enforced') return;
    assert(Date.now() < deadline, reason);
    await setTimeout(5);
  }
}
