import { beforeAll, describe, expect, test } from 'vitest';

import { loadParty, type Party } from '@/lib/explain/party';
import { systemActor } from '@/lib/identity/guards';
import type { Guest, ProbeTarget } from '@/lib/lab';
import { admittedTraffic } from '@/lib/policy/evaluator';
import { localEnd } from '@/lib/policy/explain/endpoint';
import { judge, type Verdict } from '@/lib/policy/explain/judge';
import { describePacketService, type Packet, portOf } from '@/lib/policy/explain/packet';
import { probeOf, type SwitchProbe } from '@/lib/policy/explain/probe';
import { formatAddress } from '@/lib/policy/prefix';
import { holdsPacket } from '@/lib/policy/sets/traffic-set';

import type { Client, Json } from '../support/client';
import { addPolicy } from '../support/operator-policies';
import type { TestServer } from '../support/server';
import { createOperatorPolicies } from './operator-policies';
import { createPolicy } from './policy';
import { aimedPacket, aimedService, BORDER_CASES, rulesOf } from './probes';
import { Random } from './random';

/** All that a backend supplies to be held against the engine. */
export interface Backend {
  server: TestServer;
  /** Makes the policy. */
  member: Client;
  /** It refuses an interface with no address, or with a pair under another MAC. */
  pinsOneMac?: boolean;
  /** Where Explain must say that it has no trace. */
  cannotTrace?(endpoint: Party['endpoint'], packet: Packet): boolean;
  /** Starts a guest behind each interface, and waits until all of them are enforced. */
  plug(ports: Json[]): Promise<Guest[]>;
  /** Whether the switch carries the probe between a guest and the unfiltered `outside` one. */
  trace(probe: SwitchProbe, guest: Guest, outside: Guest): Promise<Verdict>;

  stop(): Promise<void>;
}

interface Host extends Party {
  guest: Guest;
}

export interface Run {
  seed: number;
  hasOperatorPolicies: boolean;
}

const SEED = Number(process.env.PROPERTY_SEED ?? 4);
/** All but the first have operator policies. */
const POLICIES = Number(process.env.DIFFERENTIAL_POLICIES ?? 2);
const AIMED_PROBES = 2600;
const API_PROBES = 30;
const PACKETS_PER_SENDER = 20;
/** Coverage is what rules admit. It leaves out what is settled above them. */
const BY_RULES = [
  'rule',
  'no_rule',
  'port_security_off',
  'operator_allow',
  'operator_deny',
  'forensic_source',
];

export const RUNS: Run[] = Array.from({ length: POLICIES }, (_, index) => ({
  seed: SEED + index,
  hasOperatorPolicies: index > 0,
}));

/** A short one only traces. */
export function describeAgreement(
  getBackend: () => Promise<Backend>,
  runs: Run[],
  { isShort = false } = {},
) {
  describe.each(runs)('the policy of seed $seed', ({ seed, hasOperatorPolicies }) => {
    let backend: Backend;
    let hosts: Host[];
    let outside: Guest;

    beforeAll(async () => {
      backend = await getBackend();
      const [{ member }, { admin }, random] = [backend, backend.server, new Random(seed)];
      const policy = await createPolicy(member, random, backend.pinsOneMac);
      // The far end is in a project of its own, so that the operator's rules can leave it alone.
      await member.share('network', policy.network.id, admin.projectId);
      const farEnd = await admin.create('port', {
        network_id: policy.network.id,
        port_security_enabled: false,
        fixed_ips: [],
      });
      if (hasOperatorPolicies) {
        const action = random.pick(['allow', 'pass']);
        const everything = ['ingress', 'egress'].flatMap((direction) =>
          ['IPv4', 'IPv6'].map((ethertype) => ({ action, direction, ethertype })),
        );
        await addPolicy(admin, everything, { priority: 0, project_id: admin.projectId });
        await createOperatorPolicies(admin, member.projectId, policy, random);
      }
      for (const { id } of policy.ports.filter((_, index) => index % 3 === 0)) {
        await backend.server.admin.update('port', id, { dhcp_ra_guard: false });
      }
      const guests = await backend.plug([...policy.ports, farEnd]);
      outside = guests.pop()!;
      hosts = await backend.server.runtime.read(systemActor('test'), (read) =>
        Promise.all(
          guests.map(async (guest, index) => ({
            guest,
            ...(await loadParty(read, policy.ports[index].id)),
          })),
        ),
      );
      return async () => {
        for (const guest of [...guests, outside]) await guest.remove();
        await backend.stop();
      };
    });

    const trace = ({ endpoint, guest }: Host, packet: Packet) =>
      backend.trace(probeOf(endpoint, packet), guest, outside);
    const aim = (random: Random, count: number) =>
      random.times(count, () => {
        const host = random.pick(hosts);
        return { host, packet: aimedPacket(random, host.endpoint) };
      });

    test('explain and the coverage sets agree with traces through the switch', async () => {
      const probes = [
        ...aim(new Random(seed), AIMED_PROBES),
        ...hosts.flatMap((host) => BORDER_CASES.map((packet) => ({ host, packet }))),
      ];
      const coverage = new Map(
        hosts.map(({ id, endpoint }) => [
          id,
          {
            ingress: admittedTraffic(endpoint, 'ingress'),
            egress: admittedTraffic(endpoint, 'egress'),
          },
        ]),
      );
      const traced = await Promise.all(probes.map(({ host, packet }) => trace(host, packet)));

      const reasons: Record<string, number> = {};
      const disagreements = probes.flatMap(({ host, packet }, index) => {
        const { verdict, reason } = judge(host.endpoint, packet);
        reasons[reason] = (reasons[reason] ?? 0) + 1;
        const isCovered = holdsPacket(
          coverage.get(host.id)![packet.direction],
          packet.remote,
          packet.service,
        );
        const isByRules = BY_RULES.includes(reason);
        const agrees =
          verdict === traced[index] && (!isByRules || isCovered === (traced[index] === 'allow'));
        return agrees
          ? []
          : [
              `${label(hosts, host, packet)}: switch ${traced[index]}, explain ${reason}, covered ${isCovered}`,
            ];
      });
      expect(disagreements).toEqual([]);
      const decided = hasOperatorPolicies
        ? ['rule', 'no_rule', 'operator_allow', 'operator_deny']
        : ['rule', 'no_rule'];
      for (const reason of decided)
        expect(reasons[reason], reason).toBeGreaterThan(
          AIMED_PROBES / (hasOperatorPolicies ? 100 : 5),
        );
      expect(Object.keys(reasons)).toEqual(
        expect.arrayContaining([
          'admin_down',
          'no_address',
          ...(hasOperatorPolicies ? ['monitor_mode'] : ['port_security_off']),
          'neighbour_discovery',
        ]),
      );
    });

    if (isShort) return;

    test("the API's verdict, and the trace that it shows, agree with the switch", async () => {
      for (const { host, packet } of aim(new Random(-seed), API_PROBES)) {
        const { direction, remote, service } = packet;
        const reply = await backend.member.ok('POST', '/api/v1/explain', {
          port_id: host.id,
          direction,
          remote_ip: formatAddress(remote),
          protocol: service.protocol,
          ...('type' in service
            ? { icmp_type: service.type, icmp_code: service.code }
            : { port: service.port }),
        });
        const verdict = await trace(host, packet);
        expect(reply, label(hosts, host, packet)).toMatchObject({
          verdict,
          checks: [
            {
              switch: backend.cannotTrace?.(host.endpoint, packet)
                ? { agreement: 'unavailable' }
                : { verdict, agreement: 'agrees' },
            },
          ],
        });
      }
    });

    test('real packets between guests get an answer exactly when explain says so', async () => {
      const random = new Random(seed * 31);
      const talkers = hosts.filter(
        ({ endpoint, guest }) => endpoint.enabled && guest.addresses.length > 0,
      );
      const plans = talkers.map((sender) => ({
        sender,
        flows: random.times(PACKETS_PER_SENDER, () => aimedFlow(random, sender, talkers)).flat(),
      }));
      // A stateless group would drop "port unreachable", so every UDP port must answer for itself.
      for (const { receiver, target } of plans.flatMap(({ flows }) => flows)) {
        if (target.protocol === 'udp') await receiver.guest.listen({ udp: [target.port!] });
      }
      const outcomes = await Promise.all(
        plans.map(async ({ sender, flows }) => {
          const seen = await sender.guest.probe(flows.map(({ target }) => target));
          return Promise.all(
            flows.map(async (flow, index) => ({
              flow: `${flow.target.source} to ${flow.target.address}, ${flow.target.protocol} ${flow.target.port}`,
              answered: seen[index] !== 'dropped',
              expected: await expectsAnswer(backend.member, sender, flow),
            })),
          );
        }),
      );
      const decided = outcomes.flat().filter(({ expected }) => expected !== undefined);
      expect(decided.filter(({ answered, expected }) => answered !== expected)).toEqual([]);
      for (const answered of [true, false]) {
        expect(decided.filter((outcome) => outcome.answered === answered).length).toBeGreaterThan(
          hasOperatorPolicies ? 2 : 10,
        );
      }
    });
  });
}

interface Flow {
  receiver: Host;
  target: ProbeTarget;
  ethertype: string;
}

/** Nothing, when the draw is one that guests cannot send. */
function aimedFlow(random: Random, sender: Host, hosts: Host[]): Flow[] {
  const receiver = random.pick(hosts.filter((host) => host !== sender));
  const rule = random.pick([
    ...rulesOf(sender.endpoint).filter(({ direction }) => direction === 'egress'),
    ...rulesOf(receiver.endpoint).filter(({ direction }) => direction === 'ingress'),
  ]);
  const family = rule?.family ?? 4;
  const [source, address] = [sender, receiver].map(({ endpoint, guest }) => {
    const local = localEnd(endpoint, family);
    return local && guest.addresses.find((own) => own === formatAddress(local.address));
  });
  if (!source || !address) return [];
  const service = aimedService(random, family, rule);
  const protocol = ({ 6: 'tcp', 17: 'udp' }[service.protocol] ?? 'icmp') as ProbeTarget['protocol'];
  const port = protocol === 'icmp' ? undefined : portOf(service);
  return [{ receiver, ethertype: `IPv${family}`, target: { protocol, address, source, port } }];
}

/** Undefined where it depends on the port that the sender picks. */
async function expectsAnswer(member: Client, sender: Host, { receiver, target, ethertype }: Flow) {
  const { protocol, port } = target;
  const ends = { port_id: sender.id, direction: 'egress', remote_port_id: receiver.id };
  const question = { ...ends, protocol, port, ethertype, trace: false };
  const { verdict, checks } = await member.ok('POST', '/api/v1/explain', question);
  const verdicts = [verdict, ...checks.map(({ replies }) => replies?.verdict)];
  if (verdicts.includes('drop')) return false;
  return verdicts.includes('partly') ? undefined : true;
}

function label(hosts: Host[], host: Host, { direction, remote, service }: Packet) {
  return `interface ${hosts.indexOf(host)} ${direction} ${formatAddress(remote)} ${describePacketService(remote.family, service)}`;
}
