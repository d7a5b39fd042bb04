import { expect } from 'vitest';

import { startLab } from '@/lib/lab';
import { prefixesOverlap, storedPrefix } from '@/lib/policy/prefix';

import type { Json } from '../support/client';
import { eventually } from '../support/hosts';
import { ovnOf, startTestServer } from '../support/server';
import { ADOPTIONS, RELEASE } from './support';

// Someone else's switch with two guests: `vm`, which is adopted, and `peer`, which has two addresses.

export const VM = { mac: '52:54:00:00:00:01', address: '10.7.0.11' };
export const [NEAR, FAR] = ['10.7.0.13', '10.7.0.200'];
const PORTS = [22, 80, 5432];

/** Named as in "in 22 near". */
const PACKETS = (['ingress', 'egress'] as const).flatMap((direction) =>
  PORTS.flatMap((port) =>
    [NEAR, FAR].map((remote) => {
      const name = `${direction === 'ingress' ? 'in' : 'out'} ${port} ${remote === NEAR ? 'near' : 'far'}`;
      return { name, direction, port, remote };
    }),
  ),
);

export type Office = Awaited<ReturnType<typeof startOffice>>;

export interface OwnersAcl {
  direction?: 'to-lport' | 'from-lport';
  priority: number;
  match: string;
  action: string;
  isAfterBalancing?: boolean;
  /** A Port_Group, in place of the switch. */
  holder?: string;
}

/** The packets that an impact says open, or close. */
export function told({ cases }: Json, verb: 'opens' | 'closes'): string[] {
  const effects = cases.flatMap(({ effects }) => effects).filter(({ effect }) => effect === verb);
  return PACKETS.filter((packet) => effects.some((effect) => covers(effect, packet))).map(
    ({ name }) => name,
  );
}

function covers(
  { direction, families, services, source, part }: Json,
  packet: (typeof PACKETS)[0],
) {
  const holds = (prefix: string) =>
    prefixesOverlap(storedPrefix(prefix), storedPrefix(packet.remote));
  const tcp = services.protocols.find(({ protocol }) => protocol === 6);
  const isListed =
    !!tcp && (tcp.ports?.some(({ min, max }) => min <= packet.port && packet.port <= max) ?? true);
  return (
    direction === packet.direction &&
    families.includes(4) &&
    isListed !== services.inverted &&
    (source.kind === 'anywhere' || holds(source.prefix)) &&
    (!part || part.prefixes.some(holds) === (part.relation === 'only'))
  );
}

export const kindsOf = ({ warnings }: Json): string[] => warnings.map(({ kind }) => kind);
export const notesOf = ({ cases }: Json): string[] => cases.flatMap(({ notes }) => notes);

export async function startOffice() {
  const lab = await startLab();
  const nbctl = (commands: string) => lab.nbctl(...commands.split(' '));
  await nbctl(
    'ls-add office -- lsp-add office vm -- lsp-add office peer -- pg-add vms vm -- pg-add peers peer',
  );
  await lab.nbctl('lsp-set-addresses', 'vm', `${VM.mac} ${VM.address}`);
  await lab.nbctl('lsp-set-addresses', 'peer', `52:54:00:00:00:03 ${NEAR}`);
  await nbctl('create Address_Set name=far addresses=10.7.0.128/25');
  const plug = async (name: string, mac: string, addresses: string[]) => {
    const guest = await lab.addGuest({
      name,
      interfaceId: name,
      mac,
      addresses: addresses.map((each) => `${each}/24`),
    });
    await guest.listen({ tcp: PORTS });
    return guest;
  };
  const [vm, peer, server] = await Promise.all([
    plug('vm', VM.mac, [VM.address]),
    plug('peer', '52:54:00:00:00:03', [NEAR, FAR]),
    startTestServer({ ovn: ovnOf(lab) }),
  ]);
  const { admin } = server;
  const member = await admin.addAccount();
  const isFiltered = async () => (await nbctl('list Address_Set')).includes('portcullis_adopted');

  /** Once the switch has caught up. A status would not tell, since it may read failed. */
  async function passing(): Promise<string[]> {
    await nbctl('--wait=hv sync');
    const among = (direction: string) => PACKETS.filter((packet) => packet.direction === direction);
    const verdicts = await Promise.all([
      peer.probe(
        among('ingress').map(({ port, remote }) => ({
          protocol: 'tcp',
          address: VM.address,
          port,
          source: remote,
        })),
      ),
      vm.probe(
        among('egress').map(({ port, remote }) => ({ protocol: 'tcp', address: remote, port })),
      ),
    ]);
    return PACKETS.filter((_, index) => verdicts.flat()[index] === 'open').map(({ name }) => name);
  }

  async function setAcls(acls: readonly OwnersAcl[]) {
    const commands = acls.flatMap(({ direction = 'to-lport', holder = 'office', ...acl }) => [
      ...['--', '--may-exist', ...(acl.isAfterBalancing ? ['--apply-after-lb'] : [])],
      ...['acl-add', holder, direction, String(acl.priority), acl.match, acl.action],
    ]);
    await lab.nbctl('--wait=hv', ...'acl-del office -- acl-del vms'.split(' '), ...commands);
  }

  /** Without a rule's `direction`, it admits TCP inwards. */
  async function groupOf(...rules: object[]): Promise<string> {
    const { id, security_group_rules } = await member.create('security_group');
    for (const rule of security_group_rules) await member.delete('security_group_rule', rule.id);
    for (const rule of rules) await member.addRule(id, rule);
    return id;
  }

  const request = (group: string, port: object = {}) => ({
    project_id: member.projectId,
    security_groups: [group],
    ports: [{ name: 'vm', ...port }],
  });
  const preview = async (method: string, path: string, body?: object): Promise<Json> =>
    (await admin.ok(method, `${path}?dry_run=true`, body)).impact;

  async function adopt(body: object): Promise<{ id: string; impact: Json }> {
    const impact = await preview('POST', ADOPTIONS, body);
    const { interfaces } = await admin.ok('POST', ADOPTIONS, { ...body, confirm: impact.token });
    await eventually(async () => expect(await isFiltered()).toBe(true));
    return { id: interfaces[0].id, impact };
  }

  async function release(id: string): Promise<Json> {
    const body = { interface_ids: [id] };
    const impact = await preview('POST', RELEASE, body);
    await admin.ok('POST', RELEASE, body);
    await eventually(async () => expect(await isFiltered()).toBe(false));
    return impact;
  }

  /** Leaves the switch as it began. */
  async function reset() {
    for (const { interface_id } of (await admin.ok('GET', ADOPTIONS)).adoptions)
      await release(interface_id);
    await nbctl('remove NB_Global . options default_acl_drop -- lsp-set-port-security vm');
    await setAcls([]);
  }

  async function stop() {
    await server.stop();
    await lab.stop();
  }
  return {
    lab,
    nbctl,
    vm,
    peer,
    admin,
    member,
    passing,
    setAcls,
    groupOf,
    request,
    preview,
    adopt,
    release,
    reset,
    stop,
  };
}
