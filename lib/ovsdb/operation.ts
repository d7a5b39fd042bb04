/** An operation of RFC 7047 section 5.2. */
export interface WireOperation {
  readonly op: 'insert' | 'update' | 'mutate' | 'delete' | 'wait' | 'comment';
  readonly table?: string;
  readonly [member: string]: unknown;
}

export interface Operation {
  readonly wire: WireOperation;
  /** The UUID of the row that it writes. */
  readonly uuid?: string;
  /** Whether the transaction must fail if that row does not exist. */
  readonly needsRow?: boolean;
}
