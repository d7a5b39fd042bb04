import { formatAddress } from '@/lib/policy/prefix';
import { TCP, UDP } from '@/lib/policy/protocol';
import { icmpPlace } from '@/lib/policy/traffic/conversation';

import {
  type Connection,
  markIn,
  readConnection,
  reversed,
  secondsLeftIn,
} from '../conntrack/conntrack-entry';
import { directionsOf } from '../conntrack/forbidden';
import type { Recorder, WatchedPort } from './types';

/** How often a connection that goes on is recorded again. */
const REFRESH_MS = 60_000;
/** UDP shows no handshake, so only what is found this soon can be taken for older than the watch. */
const UDP_PICKUP_MS = 60_000;
/** A connection can be picked up just before monitor mode ends, and be found just after. */
const GRACE_MS = 60_000;
const FIRST_CLIENT_PORT = 32_768;
/** The userspace datapath keeps an unanswered datagram's entry for 60 seconds, and an answered one's for 30. */
const ANSWERED_SECONDS = 30;
const CLOCK_SLACK_SECONDS = 2;

/** Per entry: the second at which it expires, times 4, plus these. */
const [ANSWERED, TURNED] = [1, 2];

/** Turns one port's conntrack entries, as each dump lists them, into the connections that are new or go on. */
export class ZoneReader {
  /** How many entries the last dump or count found. */
  size = 0;
  sizedAt: number | undefined;
  readAt: number | undefined;
  private known = new Map<number, number>();
  private next = new Map<number, number>();
  private count = 0;
  private hasSkipped = false;
  private toTurn: Connection[] = [];
  private refreshedAt = 0;
  private monitoredFrom: number | undefined;
  private monitoredAt = -Infinity;
  private now = 0;

  constructor(
    public port: WatchedPort,
    private readonly recorder: Recorder,
    /** False while an entry that we do not know may yet have been counted. */
    private isComplete: boolean,
  ) {}

  begin(now: number): void {
    [this.now, this.count, this.next, this.toTurn] = [now, 0, new Map(), []];
    this.hasSkipped = false;
    if (!this.port.isMonitored) return;
    this.monitoredFrom ??= now;
    this.monitoredAt = now;
  }

  /** `room` is how many entries it may remember. Any more are only counted. */
  take(line: string, room: number): void {
    this.hasSkipped = ++this.count > room;
    if (this.hasSkipped) return;
    const key = keyOf(line);
    const [state, secondsLeft] = [this.known.get(key), secondsLeftIn(line)];
    const expiry = Math.round(this.now / 1000) + secondsLeft;
    const hasMoved =
      state !== undefined && Math.abs(Math.floor(state / 4) - expiry) > CLOCK_SLACK_SECONDS;
    const wasAnswered = state !== undefined && ((state % 4) & ANSWERED) !== 0;
    const isFresh = hasMoved || (state === undefined && this.isComplete);
    const isAnswered = wasAnswered || showsAnswer(line, isFresh && secondsLeft <= ANSWERED_SECONDS);
    let isTurned = state !== undefined && ((state % 4) & TURNED) !== 0;

    const isOpen = line.startsWith('tcp') ? line.includes('state_reply=ESTABLISHED') : hasMoved;
    const isNews =
      state === undefined || isAnswered !== wasAnswered || (isOpen && this.isRefresh());
    if (isNews || isTurned) {
      const connection = readConnection(line);
      isTurned ||=
        connection.isTurned ?? (state === undefined && this.isBackwards(connection, line));
      if (isTurned && this.needsTurning(connection, line)) this.toTurn.push(connection);
      const isNew =
        state === undefined &&
        this.isComplete &&
        (isTurned || !this.mayBeEitherWay(connection, line));
      if (isNews) this.record(connection, { isTurned, isAnswered, isNew });
    }
    // Until the next refresh, an entry keeps the expiry by which its having moved is known.
    const kept = state !== undefined && isAnswered && !isNews ? Math.floor(state / 4) : expiry;
    this.next.set(key, kept * 4 + (isAnswered ? ANSWERED : 0) + (isTurned ? TURNED : 0));
  }

  /** `lingerMs` is the shortest time for which the datapath remembers a connection. */
  async end(lingerMs: number): Promise<void> {
    const { now, readAt = now, port } = this;
    const isWhole = !this.hasSkipped;
    if (!isWhole || now - readAt > lingerMs) this.recorder.miss(port.id, readAt);
    if (this.isRefresh()) this.refreshedAt = now;
    [this.known, this.readAt, this.isComplete] = [this.next, now, isWhole];
    this.counted(this.count, now);
    if (this.toTurn.length > 0) await port.turn(this.toTurn);
  }

  counted(size: number, now: number): void {
    [this.size, this.sizedAt] = [size, now];
  }

  /** While it waits for a dump. */
  tellIfMissed(now: number, lingerMs: number): void {
    const { readAt = now } = this;
    if (now - readAt > lingerMs) this.recorder.miss(this.port.id, readAt);
  }

  private isRefresh(): boolean {
    return this.now - this.refreshedAt >= REFRESH_MS;
  }

  /** Conntrack takes whoever speaks first on an older connection for its client. */
  private isBackwards({ protocol, ports: [from, to] }: Connection, line: string): boolean {
    const mayBeOlder = this.port.isAdopted || this.port.isMonitored;
    if (!mayBeOlder || from >= FIRST_CLIENT_PORT || to < FIRST_CLIENT_PORT) return false;
    if (protocol === TCP) return lacksHandshake(line);
    return protocol === UDP && this.now - (this.monitoredFrom ?? 0) < UDP_PICKUP_MS;
  }

  /** An older connection whose ports do not tell its client from its server is not counted as begun. */
  private mayBeEitherWay({ protocol, ports: [from, to] }: Connection, line: string): boolean {
    const isAlike = from < FIRST_CLIENT_PORT === to < FIRST_CLIENT_PORT;
    return this.port.isMonitored && protocol === TCP && isAlike && lacksHandshake(line);
  }

  private needsTurning({ isTurned }: Connection, line: string): boolean {
    if (!isTurned) return this.port.isAdopted && this.now - this.monitoredAt < GRACE_MS;
    return this.port.mark !== undefined && markIn(line) !== this.port.mark;
  }

  private record(
    tracked: Connection,
    { isTurned, isAnswered, isNew }: Record<'isTurned' | 'isAnswered' | 'isNew', boolean>,
  ): void {
    const connection = isTurned ? reversed(tracked) : tracked;
    const { protocol, source, destination, ports, icmp } = connection;
    const { addresses, listeners = [] } = this.port;
    const isForMetadata = listeners.some(
      ({ address, port }) => port === ports[1] && address === formatAddress(destination),
    );
    if (isForMetadata) return;
    const [direction = 'ingress', other] = directionsOf(connection, addresses);
    const remote = direction === 'ingress' ? source : destination;
    const place = icmp ? icmpPlace(icmp.type, icmp.code) : ports[1];
    const sighting = { direction, protocol, remote, place, isDropped: false, isAnswered, isNew };
    this.recorder.record(this.port, sighting, this.readAt ?? 0, !isTurned && !other);
  }
}

function lacksHandshake(line: string): boolean {
  return line.includes('BE_LIBERAL') && !/WINDOW_SCALE|SACK_PERM/.test(line);
}

/** The kernel says so outright. The userspace datapath shows it in TCP's state, and otherwise in the timeout. */
function showsAnswer(line: string, hasShortTimeout: boolean): boolean {
  if (!line.includes(',status=0,')) return line.includes('SEEN_REPLY');
  if (!line.startsWith('tcp')) return hasShortTimeout;
  // A refusal leaves TIME_WAIT too, but without the options of a handshake.
  return !/state_reply=(CLOSED|SYN_SENT|TIME_WAIT\b(?!.*flags_reply=[A-Z]))/.test(line);
}

/** 52 bits of a hash of all that names the entry. A number takes far less memory than the text would. */
function keyOf(line: string): number {
  const end = line.indexOf(',zone=');
  let [low, high] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < end; at++) {
    const code = line.charCodeAt(at);
    low = Math.imul(low ^ code, 0x01000193);
    high = Math.imul(high ^ code ^ (high >>> 15), 0x85ebca6b);
  }
  return (high >>> 12) * 2 ** 32 + (low >>> 0);
}
