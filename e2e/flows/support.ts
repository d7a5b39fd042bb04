import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';

import { openHost } from '@/lib/agent';
import { portSecuritySchema } from '@/lib/formats/port-security';
import { type Guest, type GuestOptions, type Lab, startLab, type Wire } from '@/lib/lab';

import { BROADCAST, type End, newMark, udp } from './frames';

export const BRIDGE = 'br0';

export interface Station {
  guest: Guest;
  wire: Wire;
  v4: End;
  v6: End;
}

/** A switch with one secure bridge, and a host that keeps its state in the lab's folder. */
export async function startSwitch() {
  const lab = await startLab({ ovn: false });
  await lab.addBridge(BRIDGE);
  const stateDir = join(lab.dir, 'state');
  const host = openHost({ stateDir, runDir: lab.dir });
  return {
    lab,
    host,
    stateDir,
    ofctl: (command: string, ...args: string[]) =>
      lab.run('ovs-ofctl', '-OOpenFlow14', '--no-names', command, BRIDGE, ...args),
    async dump() {
      const text = await lab.run('ovs-ofctl', '-OOpenFlow14', '--no-stats', 'dump-flows', BRIDGE);
      return text
        .split('\n')
        .filter(Boolean)
        .map((line) => line.trim())
        .sort();
    },
    async stop() {
      await host.close();
      await lab.stop();
    },
  };
}

export type Switch = Awaited<ReturnType<typeof startSwitch>>;

/** A guest at 10.0.0.N and fd00::N. */
export async function addStation(
  lab: Lab,
  name: string,
  number: number,
  options: Partial<GuestOptions> = {},
): Promise<Station> {
  const mac = `52:54:00:00:00:${number}`;
  const [v4, v6] = [`10.0.0.${number}`, `fd00::${number}`];
  const addresses = [`${v4}/24`, `${v6}/64`];
  const identity = { name, interfaceId: `id-${name}`, device: `tap-${name}`, mac, addresses };
  const guest = await lab.addGuest({ ...identity, bridge: BRIDGE, ...options });
  await guest.listen({ tcp: [22, 80, 443], udp: [53, 54] });
  return { guest, wire: await guest.openWire(), v4: { mac, ip: v4 }, v6: { mac, ip: v6 } };
}

export function manifest(name: string, spec: object) {
  const header = { apiVersion: 'pivirt.hu/v1', kind: 'PortSecurity', metadata: { name } };
  return portSecuritySchema.parse({ ...header, spec: { bridge: BRIDGE, ...spec } });
}

export function guardOf({ guest, v4, v6 }: Station, spec: object = {}) {
  const pin = { allowedMac: guest.mac, allowedIps: [v4.ip], allowedIp6: [v6.ip] };
  const place = { tap: guest.device, bridge: guest.bridge };
  return manifest(guest.name, { ...place, ...pin, dhcpClientOnly: true, ...spec });
}

export function ingress(...rules: object[]) {
  return { acl: { ingress: rules } };
}

/** The switch forwards in the loop that answers, so two answers mean that it has seen every frame. */
export async function drain(lab: Lab) {
  await lab.appctl('version');
  await lab.appctl('version');
}

/** Sends frames that hold a fresh mark, and says whether the mark arrived. */
export async function arrives(
  lab: Lab,
  from: Station,
  to: Station,
  build: (mark: Buffer) => Buffer | Buffer[],
) {
  const mark = newMark();
  await lab.appctl('revalidator/purge');
  await from.wire.send([build(mark)].flat());
  await drain(lab);
  return (await to.wire.count(mark)) > 0;
}

export function tcp(address: string, ...ports: number[]) {
  return ports.map((port) => ({ protocol: 'tcp' as const, address, port }));
}

/** Whether a datagram to the subnet's broadcast address arrives. */
export function hearsBroadcast(lab: Lab, from: Station, to: Station, port: number) {
  const everyone = { mac: BROADCAST, ip: '10.0.0.255', port };
  return arrives(lab, from, to, (mark) => udp(from.v4, everyone, mark));
}

/** What `systemctl reload openvswitch-switch` does: a new ovs-vswitchd is given the old one's flows. */
export async function reloadSwitch(lab: Lab, bridge = BRIDGE) {
  const file = join(lab.dir, 'saved.flows');
  const ofctl = (...args: string[]) => lab.run('ovs-ofctl', '-OOpenFlow14', ...args);
  await writeFile(file, await ofctl('--no-names', '--no-stats', 'dump-flows', bridge));
  await lab.restartSwitch();
  // It returns once the new daemon has set up every port.
  await lab.vsctl('set', 'Bridge', bridge, `other_config:reloaded=${randomUUID()}`);
  await ofctl('--bundle', 'replace-flows', bridge, file);
}
