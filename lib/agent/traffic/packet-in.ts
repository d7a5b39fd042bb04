import { DROP_LOG_NAMES, OPERATOR_LOG_NAMES } from '@/lib/compile/ovn/watch';
import { TABLE } from '@/lib/compile/openflow/pipeline';
import type { Direction } from '@/lib/policy/rule';

/** A packet that one of our flows or ACLs has dropped. */
export interface Drop {
  frame: Buffer;
  /** The conntrack zone of the port that it was dropped for. */
  zone: number;
  direction: Direction;
  /** That of the flow. */
  cookie: string;
  /** It passed a meter that serves many ports. */
  isShared?: boolean;
}

const PROPERTY = { packet: 0, table: 3, cookie: 4, metadata: 6, userdata: 7 } as const;
/** OVN's opcode for an ACL's log. The ACL's name ends the userdata. */
const LOG_OPCODE = 7;
/** NXM_NX_REG13, in whose lower half OVN keeps the port's zone. */
const ZONE_FIELD = 0x0001_1a04;

/** Reads the properties of an NXT_PACKET_IN2. OVN's are mostly for other purposes, and give undefined. */
export function readDrop(message: Buffer, isOvns: boolean): Drop | undefined {
  const found = propertiesOf(message);
  const [frame, userdata] = [found.get(PROPERTY.packet), found.get(PROPERTY.userdata)];
  if (!frame || !userdata || userdata.length < 2) return undefined;
  // A number of 64 bits is padded to its own size.
  const cookie = `0x${found.get(PROPERTY.cookie)?.toString('hex', 4) ?? 0}`;
  if (!isOvns) {
    const direction = found.get(PROPERTY.table)?.[0] === TABLE.ingress ? 'ingress' : 'egress';
    return { frame, zone: userdata.readUInt16BE(), direction, cookie };
  }
  if (userdata[3] !== LOG_OPCODE) return undefined;
  const directionBy = (names: Record<Direction, string>): Direction | undefined =>
    (['ingress', 'egress'] as const).find((each) => userdata.includes(names[each]));
  const shared = directionBy(OPERATOR_LOG_NAMES);
  const direction = shared ?? directionBy(DROP_LOG_NAMES);
  const zone = zoneIn(found.get(PROPERTY.metadata));
  return direction && zone
    ? { frame, zone, direction, cookie, isShared: shared !== undefined }
    : undefined;
}

function propertiesOf(message: Buffer): Map<number, Buffer> {
  const found = new Map<number, Buffer>();
  for (let at = 0; at + 4 <= message.length;) {
    const length = Math.max(message.readUInt16BE(at + 2), 4);
    found.set(message.readUInt16BE(at), message.subarray(at + 4, at + length));
    at += Math.ceil(length / 8) * 8;
  }
  return found;
}

function zoneIn(fields: Buffer = Buffer.alloc(0)): number | undefined {
  for (let at = 0; at + 8 <= fields.length; at += 4 + fields.readUInt8(at + 3)) {
    if (fields.readUInt32BE(at) === ZONE_FIELD) return fields.readUInt16BE(at + 6);
  }
  return undefined;
}
