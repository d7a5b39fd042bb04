// ovn-controller installs the flows that switches share before it has fetched those of one switch.
import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';

import { expect, onTestFinished, test } from 'vitest';

import type { Lab } from '@/lib/lab';
import { Framer } from '@/lib/ovsdb/framer';

import { addGroup, delivered, type Peer, plugPeer, startStage } from '../chassis/stage';
import { ethernet, udp } from '../flows/frames';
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
    const group = await addGroup(member);
    await member.update('security_group', group, { stateful });
    await member.addRule(group, { protocol: 'udp', ...range(5000) });
    const sender = await stage.addPeer('lab', { port_security_enabled: false });
    const arriving = (to: Peer) =>
      delivered(lab, sender, to, {
        // No ACL is about it, so it shows that the way to the guest is there.
        'not IP': (mark) => ethernet(sender[4].mac, to[4].mac, 0x88b5, mark),
        allowed: (mark) => udp(sender[4], { ...to[4], port: 5000 }, mark),
        forbidden: (mark) => udp(sender[4], { ...to[4], port: 6000 }, mark),
        'forbidden IPv6': (mark) => udp(sender[6], { ...to[6], port: 6000 }, mark),
      });

    async function expectClosedUntilFetched(guest: Peer) {
      await expect.poll(southbound.isHolding).toBe(true);
      await expect.poll(() => arriving(guest)).toContain('not IP');
      expect((await arriving(guest)).filter((name) => name !== 'allowed')).toEqual(['not IP']);
      southbound.release();
      await reaches('enforced', member, 'interface', guest.id);
      await expect.poll(() => arriving(guest)).toEqual(['not IP', 'allowed']);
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
    await expectClosedUntilFetched(guest);

    await hv2.stopDaemon('controller');
    await hv2.run('ovs-ofctl', 'del-flows', 'br-int');
    southbound.hold();
    await hv2.startDaemon('controller');
    await expectClosedUntilFetched(guest);
  },
);
