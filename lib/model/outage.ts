import { sqlStateOf } from '@/lib/db/sql-state';

import { ServiceError } from './errors';

const DATABASE_AWAY =
  'The database cannot be reached. The switches keep the rules that they have. Try again shortly.';
const IN_DOUBT =
  'A change that was under way is stored whole or not at all: check before repeating it.';

/** Prisma's codes and its adapter's kinds, then SQLSTATEs: no connection, too many, shutting down. */
const LOST = /^(P1001|P1002|P1008|P1017|P2037|08...|53300|57P0[1-35])$/;
const DISK_FULL = '53100';
const LOST_KINDS = /^(DatabaseNotReachable|ConnectionClosed|SocketTimeout)$/;
const NETWORK = /^(ECONN\w+|EPIPE|ETIMEDOUT|E(HOST|NET)UNREACH|ENOTFOUND|EAI_AGAIN)$/;
/** node-postgres gives these no code. */
const DRIVER_MESSAGES =
  /^(Connection terminated|Client has encountered a connection error|timeout exceeded when trying to connect)/;

interface Wrapped {
  code?: string;
  kind?: string;
  originalCode?: string;
  syscall?: string;
  message?: string;
  errors?: unknown[];
  name?: string;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

export function diskFull(): ServiceError {
  return new ServiceError(
    'ServiceUnavailable',
    "The database's disk is full, so nothing was changed. Try again once an operator has made room.",
  );
}

/** The refusal to give in place of an error that means that the database is out of reach, or of room. */
export function outageBehind(error: unknown): ServiceError | undefined {
  if (sqlStateOf(error) === DISK_FULL) return diskFull();
  if (!isConnectionFailure(error)) return undefined;
  return new ServiceError('ServiceUnavailable', `${DATABASE_AWAY} ${IN_DOUBT}`);
}

function isConnectionFailure(error: unknown): boolean {
  if (typeof error !== 'object' || error === null) return false;
  const { code = '', kind = '', originalCode = code, message = '' } = error as Wrapped;
  const { syscall, errors, name, cause, meta } = error as Wrapped;
  if (LOST.test(originalCode) || LOST_KINDS.test(kind) || DRIVER_MESSAGES.test(message))
    return true;
  // A client that hangs up in the middle of its request gives ECONNRESET too, with no system call.
  if (NETWORK.test(code) && (syscall ?? errors ?? name?.startsWith('PrismaClient'))) return true;
  // No other cause is followed: that of a failed `fetch` is not the database's.
  return isConnectionFailure(name === 'DriverAdapterError' ? cause : meta?.driverAdapterError);
}
