import type { Guest, Lab } from '@/lib/lab';

// The guests of the recorded installation, and what must and must not pass between them.

export const HOST = 'compute-1';
export const BRIDGES = { 'br-vms': 'secure', 'br-old': 'standalone' } as const;

/** A guest's place in this table gives its MAC and its port number. */
const TABLE = {
  client: { addresses: ['10.0.0.10', 'fd00::10'] },
  web: { addresses: ['10.0.0.11', 'fd00::11'] },
  db: { addresses: ['10.0.0.12'] },
  // On a switch that someone else made. The first is adopted.
  wiki: { addresses: ['10.7.0.11'] },
  desk: { addresses: ['10.7.0.12'] },
  // Bound; pinned by a local manifest; never guarded; shut, since its interface was deleted.
  app: { addresses: ['10.1.0.11'], bridge: 'br-vms' },
  pinned: { addresses: ['10.1.0.12'], bridge: 'br-vms' },
  bare: { addresses: ['10.1.0.13'], bridge: 'br-vms' },
  retired: { addresses: ['10.1.0.14'], bridge: 'br-vms' },
  // On a bridge that someone else made. The first is adopted.
  archive: { addresses: ['10.8.0.11'], bridge: 'br-old' },
  console: { addresses: ['10.8.0.12'], bridge: 'br-old' },
};

export type GuestName = keyof typeof TABLE;
export type Guests = Record<GuestName, Guest>;

export const GUEST_NAMES = Object.keys(TABLE) as GuestName[];

export function guestOf(name: GuestName) {
  const number = GUEST_NAMES.indexOf(name) + 10;
  const { addresses, bridge } = TABLE[name] as { addresses: string[]; bridge?: string };
  return { addresses, bridge, mac: `52:54:00:00:00:${number}`, device: `tap-${name}`, number };
}

export interface Path {
  name: string;
  from: GuestName;
  to: GuestName;
  address: string;
  protocol: 'tcp' | 'udp';
  port: number;
  isOpen: boolean;
}

/** TCP and UDP to one port that is open, and to one that is closed. */
function between(from: GuestName, to: GuestName, open?: number, closed?: number): Path[] {
  const family = (address: string) => address.includes(':');
  return guestOf(to)
    .addresses.filter((far) => guestOf(from).addresses.some((near) => family(near) === family(far)))
    .flatMap((address) =>
      [open ?? [], closed ?? []].flat().flatMap((port) =>
        (['tcp', 'udp'] as const).map((protocol) => {
          const name = `${from} to ${to} (${address}) on ${protocol} ${port}`;
          return { name, from, to, address, protocol, port, isOpen: port === open };
        }),
      ),
    );
}

export const PATHS: Path[] = [
  ...between('client', 'web', 8005, 22),
  ...between('client', 'db', 9090, 5432),
  ...between('web', 'db', 5432, 23),
  ...between('desk', 'wiki', 443, 22),
  ...between('bare', 'app', 80, 22),
  ...between('app', 'pinned', 5432, 22),
  ...between('app', 'bare', 7000),
  ...between('bare', 'retired', undefined, 80),
  ...between('console', 'archive', 80, 22),
];

export async function addBridges(lab: Lab) {
  for (const [name, failMode] of Object.entries(BRIDGES)) await lab.addBridge(name, { failMode });
}

/** A guest without an interface's id goes by its name. */
export async function plugGuests(lab: Lab, ids: Partial<Record<GuestName, string>>) {
  const guests = await Promise.all(
    GUEST_NAMES.map(async (name) => {
      const { addresses, number, ...place } = guestOf(name);
      const guest = await lab.addGuest({
        ...place,
        name,
        interfaceId: ids[name] ?? name,
        addresses: addresses.map((address) => `${address}/${address.includes(':') ? 64 : 24}`),
      });
      // Recorded flows name a TAP by its number.
      if (place.bridge)
        await lab.vsctl('set', 'Interface', place.device, `ofport_request=${number}`);
      const open = PATHS.filter(({ to, isOpen }) => to === name && isOpen).map(({ port }) => port);
      await guest.listen({ tcp: open, udp: open });
      return [name, guest];
    }),
  );
  return Object.fromEntries(guests) as Guests;
}
