// ovn-controller installs the flows that switches share before it has fetched those of one switch.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import type { Lab } from '@/lib/lab';
import { Framer } from '@/lib/ovsdb/framer';

import { addGroup, delivered, type Peer, plugPeer, startStage } from '../chassis/stage';
import { arp, ethernet, udp } from '../flows/frames';
import { range } from '../support/client';
import { reaches } from '../support/world';

/** A way to the southbound database that can keep back the request for a switch's own flows. */
async function slowSouthbound(lab: Lab) {
  const path = join(lab.dir, 'slow-sb.sock');
  let held: (() => void)[] | undefined;
  const proxy = createServer((near) => {
    const [far, framer] = [connect(lab.southbound.replace('unix:', '')), new Framer()];
    far.pipe(near);
    near.on('data', (chunk: Buffer) => {
      for (const text of framer.push(chunk).map((message) => JSON.stringify(message))) {
        if (held && text.includes('["logical_datapath","=="')) held.push(() => far.write(text));
        else far.write(text);
      }
    });
    near.on('error', () => {}).on('close', () => far.destroy());
    far.on('error', () => {}).on('close', () => near.destroy());
  });
  await once(proxy.listen(path), 'listening');
  onTestFinished(() => void proxy.close());
  return {
    remote: `unix:${path}`,
    hold: () => void (held = []),
    isHolding: () => Boolean(held?.length),
    release() {
      for (const send of held ?? []) send();
      held = undefined;
    },
  };
}

/** It asks for an address that nobody has, so OVN does not answer it. */
function unicastArp({ 4: from }: Peer, { 4: to }: Peer, mark: Buffer) {
  return ethernet(from.mac, to.mac, 0x0806, arp(from.mac, from, '10.0.9.9', mark).subarray(14));
}

test.each([
  ['stateful', true],
  ['stateless', false],
])(
  'a chassis that lacks the flows of a %s switch passes nothing forbidden',
  async (_, stateful) => {
    const stage = await startStage();
    onTestFinished(() => stage.stop());
    const { lab, member } = stage;
    const [hv2, southbound] = [lab.hypervisor('hv2'), await slowSouthbound(lab)];
    const group = await addGroup(member, { hasEgress: false });
    await member.update('security_group', group, { stateful });
    for (const direction of ['ingress', 'egress']) {
      await member.addRule(group, { direction, protocol: 'udp', ...range(5000) });
    }
    const sender = await stage.addPeer('lab', { port_security_enabled: false });
    const arriving = (from: Peer, to: Peer) =>
      delivered(lab, from, to, {
        // No ACL is about it, so it shows that the way is there.
        ARP: (mark) => unicastArp(from, to, mark),
        allowed: (mark) => udp(from[4], { ...to[4], port: 5000 }, mark),
        forbidden: (mark) => udp(from[4], { ...to[4], port: 6000 }, mark),
        'forbidden IPv6': (mark) => udp(from[6], { ...to[6], port: 6000 }, mark),
      });

    async function expectClosedUntilFetched(guest: Peer, ways: [from: Peer, to: Peer][]) {
      await expect.poll(southbound.isHolding).toBe(true);
      for (const way of ways) {
        await expect.poll(() => arriving(...way)).toContain('ARP');
        expect((await arriving(...way)).filter((name) => name !== 'allowed')).toEqual(['ARP']);
      }
      southbound.release();
      await reaches('enforced', member, 'interface', guest.id);
      for (const way of ways) await expect.poll(() => arriving(...way)).toEqual(['ARP', 'allowed']);
    }

    await hv2.stopDaemon('controller');
    await hv2.vsctl('set', 'Open_vSwitch', '.', `external_ids:ovn-remote=${southbound.remote}`);
    await hv2.startDaemon('controller');
    const port = await member.create('port', {
      network_id: stage.onOvn.id,
      security_groups: [group],
    });
    await reaches('applied', member, 'interface', port.id);
    await lab.nbctl('--wait=hv', 'sync');

    // First as the network's first guest on the chassis, and then under a controller that starts.
    southbound.hold();
    await hv2.pauseDaemon('controller');
    const guest = await plugPeer(lab, port, 'hv2');
    await hv2.resumeDaemon('controller');
    await expectClosedUntilFetched(guest, [[sender, guest]]);

    // The shared flows also lead to an unfiltered port whose MAC the switch has learnt.
    const neighbour = await stage.addPeer('hv2', { port_security_enabled: false });
    const learnt = async () => {
      await arriving(neighbour, guest);
      return lab.sbctl('list', 'FDB');
    };
    await expect.poll(learnt).toContain(neighbour[4].mac);
    await hv2.stopDaemon('controller');
    await hv2.run('ovs-ofctl', 'del-flows', 'br-int');
    southbound.hold();
    await hv2.startDaemon('controller');
    await expectClosedUntilFetched(guest, [
      [sender, guest],
      [guest, neighbour],
    ]);
  },
);
