export { labUnavailableReason } from './availability';
export type { DaemonName } from './daemons';
export type { Guest, GuestOptions, HeldConnection } from './guest';
export type { DhcpLease, Listeners, ProbeTarget, Verdict } from './guest-protocol';
export { startLab, type BridgeOptions, type Lab, type LabOptions } from './lab';
export type { SilentChassis } from './silent-chassis';
export type { Wire } from './wire';
