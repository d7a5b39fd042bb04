import { fromServer, OvsdbError, type WireError } from './errors';
import type { Operation, WireOperation } from './operation';
import { existenceCheck } from './operations';

/** One operation on the wire, and the caller's operation that it stands for. */
export interface Step {
  readonly wire: WireOperation;
  readonly operation: Operation;
  readonly index: number;
}

// With the u flag a surrogate pair is one code point, so only lone halves match.
const UNSENDABLE = /[\0\p{Surrogate}]/u;

/** Whether OVSDB can carry this text. The server hangs up on a NUL or a lone surrogate. */
export function isSendable(text: string): boolean {
  return !UNSENDABLE.test(text);
}

/** The member names that lead to the first string that cannot be sent. */
function findUnsendable(value: unknown): string[] | undefined {
  if (typeof value === 'string') return isSendable(value) ? undefined : [];
  if (typeof value !== 'object' || value === null) return undefined;
  // A full sync passes millions of values through here, which rules out `Object.entries`.
  if (Array.isArray(value)) {
    for (const element of value) {
      const path = findUnsendable(element);
      if (path) return path;
    }
    return undefined;
  }
  for (const key in value) {
    const path = findUnsendable((value as Record<string, unknown>)[key]);
    if (path) return [key, ...path];
  }
  return undefined;
}

function describe({ wire, uuid }: Operation, index: number): string {
  return `Operation ${index} (${[wire.op, wire.table, uuid].filter(Boolean).join(' ')})`;
}

export function planTransaction(operations: readonly Operation[]): Step[] {
  const steps: Step[] = [];
  operations.forEach((operation, index) => {
    const { wire, needsRow } = operation;
    const path = findUnsendable(wire);
    if (path) {
      throw new OvsdbError(
        'invalid-string',
        `${describe(operation, index)} has a NUL or a lone surrogate in ${path.join('.')}`,
        { operation, index },
      );
    }
    // To the server, writing no rows is a success: by the time we read `count: 0`, the rest would
    // be committed. Checking for the row first makes the whole transaction fail instead.
    if (needsRow && wire.table) {
      steps.push({ wire: existenceCheck(wire.table, wire.where, true), operation, index });
    }
    steps.push({ wire, operation, index });
  });
  return steps;
}

function isFailure(result: unknown): result is Exclude<WireError, string> {
  return typeof result === 'object' && result !== null && 'error' in result;
}

/** The error that the result of a `transact` request holds, if any (RFC 7047 section 4.1.3). */
export function findFailure(steps: readonly Step[], results: unknown): OvsdbError | undefined {
  const list: unknown[] = Array.isArray(results) ? results : [];
  const failure = list.find(isFailure);
  if (!failure) {
    if (list === results && list.length === steps.length && !list.includes(null)) return undefined;
    return new OvsdbError('protocol-error', 'The reply does not hold one result per operation', {
      outcomeUnknown: true,
    });
  }

  // A failed commit is one extra element, after results that all look fine.
  const step = steps[list.indexOf(failure)];
  if (!step) return fromServer(failure, 'The commit');

  const { wire, operation, index } = step;
  const subject = describe(operation, index);
  const context = { operation, index };
  if (failure.error !== 'timed out') return fromServer(failure, subject, context);
  return wire === operation.wire
    ? new OvsdbError('wait-failed', `${subject} failed: its condition does not hold`, context)
    : new OvsdbError('row-missing', `${subject} failed: the row does not exist`, context);
}
