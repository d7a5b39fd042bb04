import type { Operation } from './operation';

/** The errors of RFC 7047 sections 4.1.3 and 5.2, and those that ovsdb-server adds. */
const SERVER_CODES = {
  'constraint violation': 'constraint-violation',
  'referential integrity violation': 'referential-integrity',
  'resources exhausted': 'resources-exhausted',
  'I/O error': 'io-error',
  'domain error': 'domain-error',
  'range error': 'range-error',
  'timed out': 'wait-failed',
  'duplicate uuid': 'duplicate-uuid',
  'syntax error': 'syntax-error',
  'unknown database': 'unknown-database',
  'permission error': 'not-allowed',
  'not allowed': 'not-allowed',
  'cluster error': 'cluster-error',
} as const;

export type OvsdbErrorCode =
  | (typeof SERVER_CODES)[keyof typeof SERVER_CODES]
  | 'server-error' // An error that has no code of its own.
  | 'row-missing'
  | 'invalid-options'
  | 'invalid-value'
  | 'invalid-string'
  | 'schema-mismatch'
  | 'not-leader'
  | 'stale-member'
  | 'not-connected'
  | 'connection-failed'
  | 'connection-lost'
  | 'timeout'
  | 'protocol-error'
  | 'listener-failed';

export interface ErrorContext {
  readonly operation?: Operation;
  readonly index?: number;
  readonly outcomeUnknown?: boolean;
  readonly cause?: unknown;
}

export class OvsdbError extends Error {
  override readonly name = 'OvsdbError';
  readonly code: OvsdbErrorCode;
  /** The operation at fault. Unset when the commit or the whole request failed. */
  readonly operation: Operation | undefined;
  /** Its position in the list given to `transact`. */
  readonly index: number | undefined;
  /** True if the transaction may have been committed. Otherwise none of it was. */
  readonly outcomeUnknown: boolean;

  constructor(code: OvsdbErrorCode, message: string, context: ErrorContext = {}) {
    super(message, { cause: context.cause });
    this.code = code;
    this.operation = context.operation;
    this.index = context.index;
    this.outcomeUnknown = context.outcomeUnknown ?? false;
  }
}

/** An error as the server sends it. At the top level of a reply it may be a bare string. */
export type WireError = string | { readonly error: string; readonly details?: string };

export function fromServer(wire: WireError, subject: string, context?: ErrorContext): OvsdbError {
  const { error, details } = typeof wire === 'string' ? { error: wire, details: '' } : wire;
  const code = Object.entries(SERVER_CODES).find(([text]) => text === error)?.[1];
  return new OvsdbError(
    code ?? 'server-error',
    `${subject} failed: ${error}${details ? `: ${details}` : ''}`,
    // After these two, the change may still have reached the disk or the other members.
    { ...context, outcomeUnknown: code === 'cluster-error' || code === 'io-error' },
  );
}

/** Passes an OvsdbError through, and wraps anything else. */
export function toOvsdbError(cause: unknown, code: OvsdbErrorCode, subject: string): OvsdbError {
  if (cause instanceof OvsdbError) return cause;
  // A host with several addresses fails with an AggregateError, whose own message is empty.
  const causes: unknown[] = cause instanceof AggregateError ? cause.errors : [cause];
  const reasons = causes.map((each) => (each instanceof Error ? each.message : String(each)));
  return new OvsdbError(code, `${subject}: ${reasons.join('; ')}`, { cause });
}
