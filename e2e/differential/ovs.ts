import { randomUUID } from 'node:crypto';

import { expect } from 'vitest';

import { THROUGH } from '@/lib/compile/openflow/gate';
import { isAdvertisement } from '@/lib/policy/explain/packet';
import type { SwitchProbe } from '@/lib/policy/explain/probe';
import { formatAddress } from '@/lib/policy/prefix';

import { agentOf, eventually, letPass, startOvsWorld } from '../support/hosts';
import { plugIn } from '../support/packets';
import { isInForce } from '../support/world';
import { flowOf, openControlSocket } from './ofproto-trace';
import type { Backend } from './suite';

export async function startOvs(): Promise<Backend> {
  const { lab, server, member, host, stop } = await startOvsWorld();
  const { admin } = server;
  const control = await openControlSocket(lab.dir);
  const ofports = new Map<string, string>();

  const backend: Backend = {
    server,
    member,
    pinsOneMac: true,
    exemptions: ['allow', 'pass'],
    async stop() {
      control.close();
      await stop();
    },
    cannotTrace: ({ portSecurity, enabled, operatorRules = [] }, { direction, remote, service }) =>
      (!portSecurity && enabled && operatorRules.length === 0) ||
      (direction === 'egress' && isAdvertisement(remote.family, service)),
    async plug(ports) {
      const bridge = `br-${randomUUID().slice(0, 8)}`;
      await admin.ok('POST', `/api/v1/hosts/${host.name}/mappings`, {
        network_id: ports[0].network_id,
        bridge: await addBridge(bridge),
      });
      const guests = await Promise.all(ports.map((port) => plugIn(lab, port, bridge)));
      // The far end stays unbound, since a guard's conntrack step would wipe the tuple that a trace carries.
      const [bound, farEnd] = [ports.slice(0, -1), guests.at(-1)!];
      await letPass(admin, host.name, farEnd.device);
      await Promise.all(
        bound.map(({ id }) => admin.update('port', id, { 'binding:host_id': host.name })),
      );
      for (const { id } of bound) await isInForce(admin, id);
      for (const { device } of guests)
        ofports.set(device, await lab.vsctl('get', 'Interface', device, 'ofport'));
      return guests;
    },
    async trace(probe, guest, outside) {
      const [from, to] = probe.direction === 'ingress' ? [outside, guest] : [guest, outside];
      // It starts past the far end's own guard, which would wipe the tuple that the trace carries.
      const start = from === outside ? `reg6=${THROUGH},` : '';
      const flow = `${start}in_port=${ofports.get(from.device)},${flowOf(probe, outside.mac)},${originalOf(probe)}`;
      const text = await control.call('ofproto/trace', guest.bridge, flow);
      const delivery = `output:${ofports.get(to.device)}`;
      return new RegExp(`^ +${delivery}$`, 'm').test(text) ? 'allow' : 'drop';
    },
  };

  async function addBridge(name: string) {
    await lab.addBridge(name);
    await eventually(async () =>
      expect((await agentOf(admin, host.name)).report.bridges).toContainEqual(
        expect.objectContaining({ name }),
      ),
    );
    return name;
  }
  return backend;
}

/** A trace has no connection tracker to fill in the tuple that the rules match. */
function originalOf({ source, destination, service, sourcePort }: SwitchProbe) {
  const ip = source.family === 4 ? 'nw' : 'ipv6';
  const [first, second] =
    'type' in service ? [service.type, service.code] : [sourcePort, service.port ?? 0];
  return [
    `ct_state=trk|new,ct_nw_proto=${service.protocol},ct_tp_src=${first},ct_tp_dst=${second}`,
    `ct_${ip}_src=${formatAddress(source)},ct_${ip}_dst=${formatAddress(destination)}`,
  ].join();
}
