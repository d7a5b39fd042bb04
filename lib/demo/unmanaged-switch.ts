import type { Guest, Lab } from '@/lib/lab';
import type { GuestPacket } from '@/lib/model/settings';
import type { Runtime } from '@/lib/runtime';

const SWITCH = 'office';

const GUESTS = [
  { name: 'wiki', mac: '52:54:00:0f:00:11', address: '10.40.0.11', tcp: [22, 80, 443, 3306] },
  { name: 'intranet', mac: '52:54:00:0f:00:12', address: '10.40.0.12', tcp: [22, 80, 443] },
  { name: 'printer', mac: '52:54:00:0f:00:13', address: '10.40.0.13', tcp: [80, 631, 9100] },
];

/** A switch as someone's script would have made it, for visitors to adopt. */
export async function addUnmanagedSwitch(lab: Lab): Promise<Guest[]> {
  const commands = [
    ['ls-add', SWITCH],
    ...GUESTS.flatMap(({ name, mac, address }) => [
      ['lsp-add', SWITCH, name],
      ['lsp-set-addresses', name, `${mac} ${address}`],
    ]),
    ['lsp-add', SWITCH, 'test-bench'],
    ['lsp-set-addresses', 'test-bench', 'unknown'],
    ['acl-add', SWITCH, 'to-lport', '2000', 'outport == "printer" && tcp.dst == 9100', 'drop'],
    ['acl-add', SWITCH, 'to-lport', '900', 'outport == "intranet" && tcp.dst == 443', 'drop'],
  ];
  await lab.nbctl(...commands.flatMap((command) => ['--', ...command]));
  return Promise.all(
    GUESTS.map(async ({ name, mac, address, tcp }) => {
      const guest = await lab.addGuest({
        name,
        interfaceId: name,
        mac,
        addresses: [`${address}/24`],
      });
      await guest.listen({ tcp });
      return guest;
    }),
  );
}

/** The lab knows an adopted interface's guest by its owner's name for the port. */
export async function byPortNames(runtime: Runtime, packet: GuestPacket): Promise<GuestPacket> {
  const ports = await runtime.enforcement.foreignPorts();
  const [senderId, receiverId] = [
    ports.portName(packet.senderId),
    ports.portName(packet.receiverId),
  ];
  return { ...packet, senderId, receiverId };
}
