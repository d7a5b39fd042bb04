import { connect, type Socket } from 'node:net';

import { LEARNED_COOKIE } from '@/lib/compile/openflow/cookie';

// OpenFlow 1.0, the only version that has the no-flood bit, with Nicira's extensions.
const VERSION = 1;
const HEADER_BYTES = 8;
const TYPE = {
  hello: 0,
  error: 1,
  echoRequest: 2,
  echoReply: 3,
  vendor: 4,
  getConfigRequest: 7,
  setConfig: 9,
  portMod: 15,
  statsRequest: 16,
  statsReply: 17,
  barrierRequest: 18,
  barrierReply: 19,
} as const;
const NICIRA = '00002320';
const NO_FLOOD = 1 << 4;
const PORT_BYTES = 48;
const PORT_DESCRIPTIONS = Buffer.from('000d0000', 'hex');
/** NXST_FLOW_MONITOR: additions, deletions and changes, to any port, in any table. */
const WATCH_FLOWS = Buffer.from(
  `ffff0000${NICIRA}0000000200000000` + '00000001000effff0000ff0000000000',
  'hex',
);
/** NXT_CT_FLUSH_ZONE, up to its zone. */
const FLUSH_ZONE = `${NICIRA}0000001d000000000000`;
/** NXT_SET_PACKET_IN_FORMAT, to the format that carries a flow's userdata. */
const USE_PACKET_IN2 = `${NICIRA}0000001000000002`;
/** NXT_SET_CONTROLLER_ID, up to the id. */
const SET_CONTROLLER_ID = `${NICIRA}00000014000000000000`;
/** A connection gets packets only once it has asked for some length of them. */
const SEND_PACKETS = '0080';
const PACKET_IN2 = Buffer.from(`${NICIRA}0000001e`, 'hex');
/** NXT_FLOW_MONITOR_PAUSED and _RESUMED. In between, only deletions are announced. */
const MONITOR = { paused: `${NICIRA}00000016`, resumed: `${NICIRA}00000017` };
/** No more are noted, since whoever asks would rather read every flow. */
const MOST_CHANGED_COOKIES = 100;
/** In a monitor's reply: where the updates begin, and where each has its flow's cookie. */
const UPDATES_AT = 16;
const COOKIE_AT = 16;
const ANSWER_MS = 30_000;

export interface SwitchPort {
  name: string;
  ofport: number;
  address: Buffer;
  isFlooded: boolean;
}

type Message = readonly [type: number, body: Buffer];

/**
 * A connection to one bridge, for what would take `ovs-ofctl` a process for each port or zone, and
 * for hearing at once that flows have changed or that the switch has gone. It never writes a flow.
 */
export class Channel {
  private readonly socket: Socket;
  private unread = Buffer.alloc(0);
  private lastId = 0;
  private onPacket: ((properties: Buffer) => void) | undefined;
  private failure: Error | undefined;
  private hearsAllFlows = false;
  private isPaused = false;
  private changedCookies: Set<string> | undefined;
  private pending: { id: number; replies: Buffer[]; settle(error?: Error): void } | undefined;

  constructor(
    path: string,
    private readonly onChange: () => void,
  ) {
    this.socket = connect(path);
    this.socket.on('data', (chunk) => this.receive(chunk));
    this.socket.on('error', (error) => (this.failure ??= error));
    this.socket.on('close', () => {
      const reason = this.failure?.message ?? 'it closed the connection';
      this.failure = new Error(`ovs-vswitchd does not answer: ${reason}`);
      if (this.pending) this.pending.settle(this.failure);
      else onChange();
    });
    this.send([TYPE.hello, Buffer.alloc(0)], 0);
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  /** By default in every table. */
  async watchFlows(table?: number): Promise<void> {
    const request = Buffer.from(WATCH_FLOWS);
    if (table !== undefined) request.writeUInt8(table, request.length - 6);
    await this.exchange([[TYPE.statsRequest, request]]);
    this.hearsAllFlows = table === undefined;
  }

  /** Those of the flows that have changed since the last call, or undefined if that is not known. */
  takeChangedCookies(): ReadonlySet<string> | undefined {
    const changed = this.changedCookies;
    this.changedCookies = this.hearsAllFlows && !this.isPaused ? new Set() : undefined;
    return changed;
  }

  /** Gets a copy of each packet that a flow sends to the controller with this id. */
  async receivePackets(
    controllerId: number,
    onPacket: (properties: Buffer) => void,
  ): Promise<void> {
    this.onPacket = onPacket;
    const id = controllerId.toString(16).padStart(4, '0');
    const [config = Buffer.alloc(2)] = await this.exchange([
      [TYPE.getConfigRequest, Buffer.alloc(0)],
    ]);
    await this.exchange([
      [TYPE.vendor, Buffer.from(USE_PACKET_IN2, 'hex')],
      [TYPE.vendor, Buffer.from(SET_CONTROLLER_ID + id, 'hex')],
      // The flags hold the bridge's fragment mode, which must stay.
      [TYPE.setConfig, Buffer.from(config.toString('hex', 0, 2) + SEND_PACKETS, 'hex')],
    ]);
  }

  async ports(): Promise<SwitchPort[]> {
    const ports: SwitchPort[] = [];
    for (const reply of await this.exchange([[TYPE.statsRequest, PORT_DESCRIPTIONS]])) {
      for (let at = PORT_DESCRIPTIONS.length; at < reply.length; at += PORT_BYTES) {
        ports.push({
          ofport: reply.readUInt16BE(at),
          address: reply.subarray(at + 2, at + 8),
          name: reply.toString('utf8', at + 8, at + 24).replace(/\0.*/s, ''),
          isFlooded: (reply.readUInt32BE(at + 24) & NO_FLOOD) === 0,
        });
      }
    }
    return ports;
  }

  async setFlooding(ports: readonly SwitchPort[], isFlooded: boolean): Promise<void> {
    const wrong = ports.filter((port) => port.isFlooded !== isFlooded);
    await this.exchange(
      wrong.map(({ ofport, address }) => {
        const body = Buffer.alloc(24);
        body.writeUInt16BE(ofport);
        address.copy(body, 2);
        body.writeUInt32BE(isFlooded ? 0 : NO_FLOOD, 8);
        body.writeUInt32BE(NO_FLOOD, 12);
        return [TYPE.portMod, body];
      }),
    );
  }

  async flushZones(zones: readonly number[]): Promise<void> {
    const bodies = zones.map((zone) => FLUSH_ZONE + zone.toString(16).padStart(4, '0'));
    await this.exchange(bodies.map((body) => [TYPE.vendor, Buffer.from(body, 'hex')]));
  }

  close(): void {
    this.socket.destroy();
  }

  /** One at a time. The barrier's reply says that all before it are done. */
  private exchange(messages: readonly Message[]): Promise<Buffer[]> {
    if (messages.length === 0) return Promise.resolve([]);
    if (this.socket.closed) return Promise.reject(this.failure ?? new Error('The switch has gone'));
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => this.socket.destroy(new Error('timed out')), ANSWER_MS);
      const [id, replies] = [++this.lastId, [] as Buffer[]];
      const settle = (error?: Error): void => {
        clearTimeout(timer);
        this.pending = undefined;
        if (error) reject(error);
        else resolve(replies);
      };
      this.pending = { id, replies, settle };
      for (const message of messages) this.send(message, id);
      this.send([TYPE.barrierRequest, Buffer.alloc(0)], id);
    });
  }

  private send([type, body]: Message, id: number): void {
    const header = Buffer.from([VERSION, type, 0, 0, 0, 0, 0, 0]);
    header.writeUInt16BE(HEADER_BYTES + body.length, 2);
    header.writeUInt32BE(id, 4);
    this.socket.write(Buffer.concat([header, body]));
  }

  private receive(chunk: Buffer): void {
    this.unread = Buffer.concat([this.unread, chunk]);
    while (this.unread.length >= HEADER_BYTES) {
      const length = Math.max(this.unread.readUInt16BE(2), HEADER_BYTES);
      if (this.unread.length < length) return;
      const message = this.unread.subarray(0, length);
      this.unread = this.unread.subarray(length);
      this.handle([message.readUInt8(1), message.subarray(HEADER_BYTES)], message.readUInt32BE(4));
    }
  }

  private handle([type, body]: Message, id: number): void {
    if (type === TYPE.echoRequest) return this.send([TYPE.echoReply, body], id);
    if (type === TYPE.error) {
      const code = body.toString('hex', 0, 4);
      const cause = code === '00000000' ? "the bridge's protocols lack OpenFlow10" : code;
      return void this.socket.destroy(new Error(`it refused a request (${cause})`));
    }
    if (type === TYPE.vendor && PACKET_IN2.equals(body.subarray(0, PACKET_IN2.length))) {
      this.onPacket?.(body.subarray(PACKET_IN2.length));
    } else if (type === TYPE.vendor && Object.values(MONITOR).includes(body.toString('hex'))) {
      this.isPaused = body.toString('hex') === MONITOR.paused;
      this.changedCookies = undefined;
    } else if (id !== this.pending?.id) {
      if (type === TYPE.statsReply) this.noteChanges(cookiesIn(body));
    } else if (type === TYPE.barrierReply) {
      this.pending.settle();
    } else {
      this.pending.replies.push(body);
    }
  }

  private noteChanges(cookies: readonly string[]): void {
    for (const cookie of cookies) this.changedCookies?.add(cookie);
    if ((this.changedCookies?.size ?? 0) > MOST_CHANGED_COOKIES) this.changedCookies = undefined;
    // A MAC that is learned or forgotten is no reason to compare every flow.
    if (cookies.some((cookie) => cookie !== LEARNED_COOKIE)) this.onChange();
  }
}

/** As `ovs-ofctl` prints them. */
function cookiesIn(reply: Buffer): string[] {
  const cookies: string[] = [];
  for (let at = UPDATES_AT; at < reply.length; at += Math.max(reply.readUInt16BE(at), 8)) {
    const digits = reply.toString('hex', at + COOKIE_AT, at + COOKIE_AT + 8);
    cookies.push(`0x${digits.replace(/^0+/, '') || '0'}`);
  }
  return cookies;
}
