import { type Hypervisor, userspaceDatapath } from './hypervisor';

const BRIDGE = 'br-underlay';
/** Geneve adds 58 bytes to a guest's frame. */
const MTU = '1600';

/** The ends of the underlay, in the range that RFC 2544 keeps for tests. */
export const TUNNEL_ADDRESSES = ['198.18.0.1', '198.18.0.2'] as const;
const MACS = ['02:00:00:00:ff:01', '02:00:00:00:ff:02'] as const;

/** Joins two hypervisors by one veth pair, which carries their tunnel and leads nowhere else. */
export async function layUnderlay(first: Hypervisor, second: Hypervisor): Promise<void> {
  const peer = ['peer', 'name', 'underlay', 'mtu', MTU, 'netns', second.sandbox.networkNamespace];
  await first.run('ip', 'link', 'add', 'underlay', 'mtu', MTU, 'type', 'veth', ...peer);
  await Promise.all(
    [first, second].map(async (hypervisor, end) => {
      // Otherwise the kernel answers ARP on the veth too, with the wrong MAC.
      await hypervisor.run('ip', 'link', 'set', 'underlay', 'addrgenmode', 'none');
      await hypervisor.run('ip', 'link', 'set', 'underlay', 'arp', 'off', 'up');
      await hypervisor.addBridge(BRIDGE, { failMode: 'standalone' });
      await hypervisor.vsctl(
        ...['add-port', BRIDGE, 'underlay', '--', 'set', 'Bridge', BRIDGE],
        `other_config:hwaddr="${MACS[end]}"`,
      );
      await routeTunnel(hypervisor, end === 0 ? 0 : 1);
    }),
  );
}

/** The userspace datapath tunnels only through a bridge whose own port has the tunnel's address. */
async function routeTunnel(hypervisor: Hypervisor, end: 0 | 1): Promise<void> {
  const [own, other] = [`${TUNNEL_ADDRESSES[end]}/24`, end === 0 ? 1 : 0] as const;
  if (userspaceDatapath() === 'netdev') {
    await hypervisor.run('ip', 'address', 'replace', own, 'dev', BRIDGE);
    await hypervisor.run('ip', 'link', 'set', BRIDGE, 'up');
  } else {
    await hypervisor.appctl('netdev-dummy/ip4addr', BRIDGE, own);
  }
  await hypervisor.appctl('ovs/route/add', own, BRIDGE);
  // The first packet through the tunnel would be lost to ARP. An hour is the longest allowed.
  await hypervisor.appctl('tnl/neigh/aging', '3600');
  await hypervisor.appctl('tnl/neigh/set', BRIDGE, TUNNEL_ADDRESSES[other], MACS[other]);
}
