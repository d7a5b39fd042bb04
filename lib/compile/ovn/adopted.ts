import { adoptedSetUuid, guardSetUuid } from './link-services';
import { everyPortUuid } from './policed-port';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';
import { monitorSetUuid, slotOf } from './watch';

/**
 * An adopted port's row is its owner's, so what we must remember of it is kept in a row of ours: an
 * empty Address_Set, the note. These are its labels. Lists are sorted JSON.
 */
export const NOTE = {
  port: 'portcullis:adopted_port',
  /** The `port_security` that we wrote. */
  pin: 'portcullis:pin',
  /** The `port_security` that the owner last wrote. */
  former: 'portcullis:former_port_security',
  /** The same as the database has it, from which a lost note is made again. */
  recorded: 'portcullis:recorded_port_security',
} as const;

/** No guest has these, and `enabled` is the owner's column, so this is how a port is shut. */
const SHUT_PIN = ['02:00:00:00:00:00 0.0.0.0'];

export interface AdoptedPort {
  uuid: string;
  /** It has the switch and the addresses that an operator accepted. */
  isTrusted: boolean;
  recordedPortSecurity?: readonly string[];
}

/** It follows the port and not the interface, so a release and a new adoption share one note. */
export function noteUuid(portUuid: string): string {
  return `${portUuid.slice(0, 14)}d${portUuid.slice(15)}`;
}

export function encodeList(entries: Iterable<string>): string {
  return JSON.stringify([...entries].sort());
}

/**
 * Turns what an interface would put into OVN into the filtering of someone else's port. Where the
 * port is gone or has changed, its addresses may be another guest's, so no rule admits them.
 */
export function compileAdopted(
  ordinary: Fragment,
  port: AdoptedPort | undefined,
  installationId: string,
): Fragment {
  const { within } = ordinary;
  if (!port) return fragment({ within });
  const own = ordinary.rows.find((row) => row.table === 'Logical_Switch_Port')?.columns;
  const pin = port.isTrusted && own?.enabled && own.port_security.length > 0 && own.port_security;
  const recorded = port.recordedPortSecurity;
  const note: DesiredRow = {
    table: 'Address_Set',
    uuid: noteUuid(port.uuid),
    columns: { name: `portcullis_adopted_${port.uuid.replaceAll('-', '_')}` },
    labels: {
      [NOTE.port]: port.uuid,
      [NOTE.pin]: encodeList(pin || SHUT_PIN),
      ...(recorded && { [NOTE.recorded]: encodeList(recorded) }),
    },
    needs: installationId,
  };
  const holders = ordinary.elements.flatMap(({ row, column }) => (column === 'ports' ? row : []));
  const groupIds = within.flatMap((key) => /^security_group:(.*)/.exec(key)?.[1] ?? []);
  const guards = holders.filter((row) => row === guardSetUuid(installationId));
  const slots = holders.filter((row) => slotOf(installationId, row) !== undefined);
  const admitting = pin
    ? [adoptedSetUuid(installationId), ...groupIds.filter((id) => holders.includes(id))]
    : [];
  // In monitor mode it is in no group of ours that allows, since that would outrank its owner's drops.
  const filtering =
    pin && ordinary.isMonitored
      ? [monitorSetUuid(installationId)]
      : [installationId, ...slots, ...admitting];
  // A port that is shut by its pin still gets multicast, which no operator rule may admit.
  const policed = pin && ordinary.policed;
  const everyPort = policed ? [everyPortUuid(installationId)] : [];
  const memberships = [...filtering, ...guards, ...everyPort].map((row): Element => ({
    row,
    column: 'ports',
    value: port.uuid,
  }));
  const sources = ordinary.elements.filter(({ column }) => column === 'addresses');
  return fragment({
    rows: [note],
    elements: [...memberships, ...(port.isTrusted ? sources : [])],
    within,
    ...(ordinary.isMonitored && { isMonitored: true }),
    ...(policed && {
      policed: {
        ...policed,
        uuid: port.uuid,
        alsoIn: policed.isOpen ? [adoptedSetUuid(installationId)] : [],
      },
    }),
  });
}
