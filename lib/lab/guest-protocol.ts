import type { Command } from './command';

export interface ProbeTarget {
  protocol: 'tcp' | 'udp' | 'icmp';
  address: string;
  /** Needed for TCP and UDP. */
  port?: number;
  /** One of the sender's own addresses. */
  source?: string;
}

/** `refused` means that a reset or an ICMP error came back, as from a port where nothing listens. */
export type Verdict = 'open' | 'refused' | 'dropped';

export interface Listeners {
  tcp?: number[];
  udp?: number[];
}

export interface DhcpLease {
  address: string;
  mask: string | null;
  router: string | null;
  dns: string[];
}

/** A probe of a new flow, or of a connection that is being held. */
export type Question = ProbeTarget | { connection: number };

/** What the program inside a guest does on request. Each call and reply is a line of JSON. */
export interface GuestOperations {
  /** Returns once the guest has handled the packets that it had received. */
  catchUp(): Promise<void>;
  run(command: Command): Promise<string>;
  createLink(mac: string, switchSide: string): Promise<void>;
  addAddress(cidr: string): Promise<void>;
  /** Puts an address that the guest had on a new link. Its echo servers are still bound. */
  restoreAddress(cidr: string): Promise<void>;
  /** The program's process id outside the sandbox, which is the one that /proc knows. */
  machinePid(): Promise<string>;
  listen(listeners: Listeners): Promise<void>;
  resolveNeighbours(addresses: string[]): Promise<void>;
  /** Sends the first packets, and gives the id of the round. */
  beginRound(questions: Question[]): Promise<number>;
  /** Says whether every question was answered within the time. */
  awaitRound(round: number, milliseconds: number): Promise<boolean>;
  endRound(round: number): Promise<Verdict[]>;
  connect(address: string, port: number): Promise<number>;
  disconnect(connection: number): Promise<void>;
  requestDhcp(mac: string): Promise<DhcpLease | null>;
}

export interface GuestRequest {
  id: number;
  operation: keyof GuestOperations;
  args: unknown[];
}

export interface GuestReply {
  id: number;
  result?: unknown;
  error?: string;
}
