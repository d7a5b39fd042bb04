/** Bytes of PostgreSQL's wire protocol. The id keeps a late reply from the next connection. */
export interface Packet {
  connection: number;
  bytes: Uint8Array;
}

export type ToWorker = Packet | 'close';
export type FromWorker = Packet | 'ready';
