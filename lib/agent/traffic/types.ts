import type { Listener } from '@/lib/formats/metadata-listener';
import type { WatchOrder } from '@/lib/formats/traffic-protocol';
import type { Address, Prefix } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';

import type { Connection } from '../conntrack/conntrack-entry';
import type { BridgeTools } from '../switch/tools';

export interface WatchedPort extends WatchOrder {
  /** Its interface's. */
  id: string;
  zone: number;
  /** Its own, which tell a connection's direction. */
  addresses: readonly Prefix[];
  showsDrops: boolean;
  /** On OVN, what these drop is metered together with other ports'. */
  hasOperatorRules?: boolean;
  /** Of its policy. Undefined while the switch is between two. */
  version: string | undefined;
  /** Connections to these need no rule. */
  listeners?: readonly Listener[];
  /** What a turned connection must be marked with to pass, where the label is not enough. */
  mark?: number;
  /** Lets these, which are tracked the wrong way round, be judged the right way. */
  turn(connections: Connection[]): Promise<void>;
}

export interface WatchedBridge {
  tools: BridgeTools;
  datapath: string;
  isOvns: boolean;
  ports: WatchedPort[];
}

export interface TrafficSource {
  watched(): WatchedBridge[];
  onChange(listener: () => void): () => void;
}

/** One connection, or one attempt at one. */
export interface Sighting {
  direction: Direction;
  protocol: number;
  remote: Address;
  /** See `Conversation`. */
  place: number;
  isDropped: boolean;
  isAnswered: boolean;
  /** False if it has been counted before, or began before the watch did. */
  isNew: boolean;
}

/** Takes what the watchers see. */
export interface Recorder {
  /** `since` is the earliest that it may have happened. One whose direction is not sure proves no drift. */
  record(port: WatchedPort, sighting: Sighting, since: number, isSure?: boolean): void;
  lose(id: string, count: number): void;
  miss(id: string, since: number): void;
}
