import { expect } from 'vitest';

import type { Lab } from '@/lib/lab';

import { RELEASE } from '../adoption/support';
import { Client, ingress, outcome, range } from '../support/client';
import { eventually } from '../support/hosts';
import { portsReached } from '../support/packets';
import { guestOf, type Guests } from './site';

interface Site {
  lab: Lab;
  guests: Guests;
  facts: { enforced: string[]; policy: { db: string; port_group_id: string } };
}

async function untilEnforced({ enforced }: Site['facts'], admin: Client) {
  for (const id of enforced) {
    await eventually(async () => {
      const { state, reason } = await admin.status('interface', id);
      expect(state, `interface ${id}: ${reason}`).toBe('enforced');
    });
  }
}

/** Waits until this version has taken over every switch, and OVN's count is one that all can read. */
export async function untilTakenOver({ lab, facts }: Site, admin: Client) {
  await eventually(async () => {
    const count = await lab.nbctl('get', 'NB_Global', '.', 'nb_cfg');
    expect(Number(count), 'nb_cfg').toBeLessThan(2 ** 31);
  });
  await untilEnforced(facts, admin);
  await lab.nbctl('--wait=hv', 'sync');
}

export async function expectChangesEnforced({ lab, guests, facts }: Site, admin: Client) {
  const { policy } = facts;
  const member = await Client.signIn(admin.url, 'shop-member', 'shop');
  const refused = await member.tryCreate('security_group_rule', ingress(policy.db, range(22)));
  expect(outcome(refused)).toBe('409 GuardrailViolation');

  await member.changePorts('remove_ports', policy.port_group_id, 80);
  await member.changePorts('add_ports', policy.port_group_id, 81);
  await untilEnforced(facts, admin);
  const pairs = [
    ['client', 'web'],
    ['desk', 'wiki'],
    ['bare', 'app'],
    ['console', 'archive'],
  ] as const;
  const reached = await Promise.all(
    pairs.map(([from, to]) => portsReached(guests[from], guestOf(to).addresses[0]!, [80, 81])),
  );
  expect(reached).toEqual(pairs.map(() => [81]));

  const [wiki] = await member.list('port', 'name=wiki');
  await admin.ok('POST', RELEASE, { interface_ids: [wiki.id] });
  await eventually(async () =>
    expect((await lab.nbctl('lsp-get-port-security', 'wiki')).trim()).toBe(guestOf('wiki').mac),
  );
}
