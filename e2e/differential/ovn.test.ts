import { beforeAll } from 'vitest';

import { plugIn } from '../support/packets';
import { reaches, startWorld } from '../support/world';
import { flowOf, openControlSocket } from './ofproto-trace';
import { type Backend, describeAgreement } from './suite';

let backend: Backend;

beforeAll(async () => {
  const { lab, server, member, stop } = await startWorld();
  const control = await openControlSocket(lab.dir);
  const ofports = new Map<string, string>();

  backend = {
    server,
    member,
    async plug(ports) {
      const guests = await Promise.all(ports.map((port) => plugIn(lab, port)));
      for (const { interfaceId, device } of guests) {
        await reaches('enforced', member, 'interface', interfaceId);
        ofports.set(device, await lab.vsctl('get', 'Interface', device, 'ofport'));
      }
      return guests;
    },
    async trace(probe, guest, outside) {
      const [from, to] = probe.direction === 'ingress' ? [outside, guest] : [guest, outside];
      const flow = `in_port=${ofports.get(from.device)},${flowOf(probe, outside.mac)}`;
      const text = await control.call('ofproto/trace', 'br-int', flow);
      // ovn-controller answers some DHCP requests and neighbour solicitations in the receiver's place.
      const isAnswered = probe.direction === 'egress' && /^ +controller\(/m.test(text);
      return isAnswered || new RegExp(`^ +output:${ofports.get(to.device)}$`, 'm').test(text)
        ? 'allow'
        : 'drop';
    },
  };
  return async () => {
    control.close();
    await stop();
  };
});

describeAgreement(() => backend);
