import { expect } from 'vitest';

import type { Guest } from '@/lib/lab';
import { judge } from '@/lib/policy/explain/judge';

import { agentOf, enrolHost, eventually, startAgent } from '../support/hosts';
import { plugIn } from '../support/packets';
import { isInForce, startWorld } from '../support/world';
import { flowOf, openControlSocket } from './ofproto-trace';
import type { Backend } from './suite';

/** A lab for each policy, so that none meets what an earlier one's guests left in conntrack. */
export async function startOvn(): Promise<Backend> {
  const { lab, server, member, stop } = await startWorld({}, { secondChassis: true });
  const switches = await Promise.all(
    [lab.hypervisor(), lab.hypervisor('hv2')].map(async (hypervisor) => ({
      hypervisor,
      control: await openControlSocket(hypervisor.dir),
      tunnel: await hypervisor.vsctl(
        '--bare',
        '--columns=ofport',
        'find',
        'Interface',
        'type=geneve',
      ),
    })),
  );
  const places = new Map<Guest, (typeof switches)[number] & { ofport: string }>();
  // Only one chassis has an agent.
  const { token } = await enrolHost(server.admin, 'hv2');
  const agent = await startAgent(lab.hypervisor('hv2'), server.url, token);
  await eventually(async () => expect((await agentOf(server.admin, 'hv2')).state).toBe('live'));

  return {
    server,
    member,

    cannotTrace: (endpoint, packet) => judge(endpoint, packet).reason === 'router_guard',
    plug: (ports) =>
      Promise.all(
        ports.map(async (port, index) => {
          const place = switches[index % 2];
          const guest = await plugIn(lab, port, undefined, place.hypervisor.name);
          await isInForce(server.admin, port.id);
          const ofport = await place.hypervisor.vsctl('get', 'Interface', guest.device, 'ofport');
          places.set(guest, { ...place, ofport });
          return guest;
        }),
      ).finally(() => lab.nbctl('--wait=hv', 'sync')),
    async trace(probe, guest, outside) {
      const ends = probe.direction === 'ingress' ? [outside, guest] : [guest, outside];
      const [from, to] = ends.map((end) => places.get(end)!);
      const flow = flowOf(probe, outside.mac);
      let text = await from.control.call(
        'ofproto/trace',
        'br-int',
        `in_port=${from.ofport},${flow}`,
      );
      // ovn-controller answers some DHCP requests and neighbour solicitations in the receiver's place.
      // Opcode 7 is only the log of a drop, and 0x19 learns the MAC of a port that has no pin.
      if (
        probe.direction === 'egress' &&
        /^ +controller\((?!userdata=00.00.00.(07|19))/m.test(text)
      )
        return 'allow';
      if (from.hypervisor !== to.hypervisor) {
        if (!outputsTo(from.tunnel, text)) return 'drop';
        const arrival = `in_port=${to.tunnel},${tunnelHeaderOf(text)},${flow}`;
        text = await to.control.call('ofproto/trace', 'br-int', arrival);
      }
      return outputsTo(to.ofport, text) ? 'allow' : 'drop';
    },
    async stop() {
      for (const { control } of switches) control.close();
      await agent.stop();
      await stop();
    },
  };
}

const outputsTo = (ofport: string, trace: string) =>
  new RegExp(`^ +output:${ofport}$`, 'm').test(trace);

/** The Geneve header of a traced packet: its switch, and the ports that it is from and for. */
function tunnelHeaderOf(trace: string) {
  const [network, outport, inport] = [
    /set_field:(\w+)\S*->tun_id/,
    /set_field:(\w+)->tun_metadata0/,
    /TUN_METADATA0\[16\.\.30\] is now (\w+)/,
  ].map((pattern) => Number(pattern.exec(trace)![1]));
  return `tun_id=${network},tun_metadata0=${(inport << 16) | outport}`;
}
