import type { OidcSettings } from '@/lib/auth/oidc-claims';
import type { Family, Prefix } from '@/lib/policy/prefix';

import type { Limits } from './limits';

export interface OvnSettings {
  northbound: string;
  southbound?: string;
  tls?: { keyFile: string; certificateFile: string; caFile: string };
  /** Write even though the northbound database holds a history that our database lacks. */
  overwrite: boolean;
  /** Write even though it holds another installation's rows, and none of ours. */
  share?: boolean;
}

/** A sample account that the demo's sign-in page offers as a button. */
export interface DemoAccount {
  userName: string;
  title: string;
  summary: string;
}

/** Both ends are interfaces. No address can be given, so nothing but a guest can be aimed at. */
export interface GuestPacket {
  senderId: string;
  receiverId: string;
  family: Family;
  protocol: 'tcp' | 'udp' | 'icmp';
  port?: number;
}

/** `refused` is an answer too: the packet arrived where nothing listens. */
export type PacketOutcome = 'open' | 'refused' | 'dropped';

export interface Settings {
  host: string;
  port: number;
  /** The address that clients use, when it differs from the one each request names. */
  publicUrl?: string;
  /** The peers whose `X-Forwarded-For` is believed. */
  trustedProxies?: readonly Prefix[];
  dataDir: string;
  databaseUrl?: string;
  adminPassword?: string;
  ovn?: OvnSettings;
  /** The mechanism drivers, in the order that they are asked. By default all. */
  driverOrder?: readonly string[];
  oidc?: OidcSettings;
  limits: Limits;
  logLevel: string;
  metricsToken?: string;
  /** How long the activity log keeps an entry. With 0 or none, for ever. */
  activityDays?: number;
  /** Where the traffic that Neutron's logs select goes. By default, to the server's own log. */
  trafficLog?: TrafficDestination;
  /** How long to go on serving after the signal, while `/readyz` tells a proxy to look elsewhere. */
  shutdownDelaySeconds?: number;
  /** Set by `portcullis demo` alone; `serve` has no way to turn it on. */
  demo?: {
    accounts: readonly DemoAccount[];
    labProblem?: string;
    /** Absent when the lab could not start. */
    sendPacket?: (packet: GuestPacket) => Promise<PacketOutcome>;
  };
}

/** A file, or a syslog server. */
export type TrafficDestination = { file: string } | { host: string; port: number };
