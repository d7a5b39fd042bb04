import { writeFile } from 'node:fs/promises';
import { isIPv6 } from 'node:net';
import { setTimeout as delay } from 'node:timers/promises';
import { runCommand } from '../command';

/** The kernel keeps these for each network namespace, so they change nothing outside the guest. */
const SETTINGS = {
  // Every closed UDP port must answer, or it would look like a dropped one.
  'ipv4/icmp_ratemask': 0,
  'ipv6/icmp/ratelimit': 0,
  // A DHCP reply comes from an address that the guest may have no route to.
  'ipv4/conf/all/rp_filter': 0,
  'ipv4/conf/eth0/rp_filter': 0,
  // ARP from a second address, which port security may refuse, would spoil probes from the first.
  'ipv4/conf/eth0/arp_announce': 2,
  'ipv6/conf/eth0/accept_dad': 0,
  'ipv6/conf/eth0/accept_ra': 0,
};

/** The kernel gives up on a neighbour after 3 s. */
const RESOLVE_TIMEOUT_MS = 5000;

function ip(...args: string[]): Promise<string> {
  return runCommand(['ip', ...args]);
}

export async function createLink(mac: string, switchSide: string): Promise<void> {
  // Process 1 holds the switch's namespace.
  const peer = ['peer', 'name', switchSide, 'netns', '1'];
  await ip('link', 'add', 'eth0', 'address', mac, 'type', 'veth', ...peer);
  // The userspace datapath fills in no checksums: with offload on, only ping would work.
  await runCommand(['ethtool', '--offload', 'eth0', 'tx', 'off']);
  for (const [name, value] of Object.entries(SETTINGS)) {
    await writeFile(`/proc/sys/net/${name}`, `${value}`).catch((error: NodeJS.ErrnoException) => {
      // A kernel without IPv6 has no settings for it.
      if (error.code !== 'ENOENT') throw error;
    });
  }
  await ip('link', 'set', 'lo', 'up');
  await ip('link', 'set', 'eth0', 'up');
  // Everything is on-link, so guests in different prefixes on one switch need no router.
  await ip('route', 'add', 'default', 'dev', 'eth0');
}

export async function addAddress(cidr: string): Promise<void> {
  if (!cidr.includes(':')) {
    await ip('address', 'add', cidr, 'dev', 'eth0');
    return;
  }
  await ip('address', 'add', cidr, 'dev', 'eth0', 'nodad');
  await ip('-6', 'route', 'replace', 'default', 'dev', 'eth0');
}

/** Runs ARP or neighbour discovery to its end, so that its delay cannot pass for a drop. */
export async function resolveNeighbours(addresses: string[]): Promise<void> {
  const deadline = Date.now() + RESOLVE_TIMEOUT_MS;
  await Promise.all(
    addresses.map(async (address) => {
      const family = isIPv6(address) ? '-6' : '-4';
      const state = (): Promise<string> => ip(family, 'neighbour', 'show', 'to', address);
      if ((await state()).includes('lladdr')) return;
      // The kernel cannot resolve one of the guest's own addresses, and has no need to.
      if (await ip(family, 'address', 'show', 'to', address)) return;

      await ip(family, 'neighbour', 'replace', address, 'dev', 'eth0', 'use', 'nud', 'none');
      while ((await state()).includes('INCOMPLETE') && Date.now() < deadline) await delay(20);
    }),
  );
}
