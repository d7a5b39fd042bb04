import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { connect } from 'node:net';

import { Framer } from '@/lib/ovsdb/framer';
import { isAdvertisement } from '@/lib/policy/explain/packet';
import type { SwitchProbe } from '@/lib/policy/explain/probe';
import { formatAddress } from '@/lib/policy/prefix';
import { portProtocol } from '@/lib/policy/protocol';

import type { Json } from '../support/client';

/** Speaks to ovs-vswitchd's control socket, as ovs-appctl does, without a process for each call. */
export async function openControlSocket(rundir: string) {
  const pid = (await readFile(`${rundir}/ovs-vswitchd.pid`, 'utf8')).trim();
  const socket = connect(`${rundir}/ovs-vswitchd.${pid}.ctl`);
  await once(socket, 'connect');
  const framer = new Framer();
  // It answers in order.
  const waiting: { resolve(text: string): void; reject(error: Error): void }[] = [];
  socket.on('data', (chunk) => {
    for (const { result, error } of framer.push(chunk) as Json[]) {
      const caller = waiting.shift()!;
      if (error) caller.reject(new Error(error));
      else caller.resolve(result);
    }
  });
  socket.on('close', () =>
    waiting.forEach(({ reject }) => reject(new Error('ovs-vswitchd hung up'))),
  );
  return {
    call: (method: string, ...params: string[]) =>
      new Promise<string>((resolve, reject) => {
        waiting.push({ resolve, reject });
        socket.write(JSON.stringify({ id: 0, method, params }));
      }),
    close: () => socket.destroy(),
  };
}

/** The probe in ofproto/trace's syntax, but for the port by which it enters. */
export function flowOf(probe: SwitchProbe, outsideMac: string) {
  const { source, destination, service, mac } = probe;
  const [from, to] = probe.direction === 'ingress' ? [outsideMac, mac] : [mac, outsideMac];
  const [type, ip] = source.family === 4 ? ['ip', 'nw'] : ['ipv6', 'ipv6'];
  return [
    `dl_src=${from},dl_dst=${to},${type},nw_ttl=255,nw_proto=${service.protocol}`,
    `${ip}_src=${formatAddress(source)},${ip}_dst=${formatAddress(destination)}`,
    ...serviceFields(probe),
  ].join();
}

function serviceFields({ service, source, sourcePort }: SwitchProbe) {
  if ('type' in service) {
    const icmp = source.family === 4 ? 'icmp' : 'icmpv6';
    const advertises = isAdvertisement(source.family, service) && service.code === 0;
    const target = advertises ? [`nd_target=${formatAddress(source)}`] : [];
    return [`${icmp}_type=${service.type},${icmp}_code=${service.code}`, ...target];
  }
  const name = portProtocol(service.protocol);
  return name ? [`${name}_src=${sourcePort},${name}_dst=${service.port}`] : [];
}
