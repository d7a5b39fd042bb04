import { type Logger, type LoggerOptions, pino } from 'pino';

const CAUSES_FOLLOWED = 4;

/** Where a library's message quotes what it was given, with what to leave in its place. */
const QUOTATIONS: readonly [RegExp, string][] = [
  [/(\w:\/\/[^\s:/@]*:)\S*@/g, '$1***@'],
  [/(\bhttps?:\/\/[^\s?]*\?)[^\s"']+/g, '$1***'],
  // Our tokens and session secrets.
  [/\b[\da-f]{64}\b/g, '***'],
  [/Unexpected token [^]* is not valid JSON/, 'The text is not valid JSON'],
  [/Failing row contains [^]*/, 'Failing row contains ***'],
];

interface LoggedError {
  type?: string;
  code?: string;
  message: string;
  stack?: string;
  cause?: LoggedError;
}

/** Decides whether and when to write a line that tells of an error. */
type Sieve = (error: unknown, write: () => void) => void;

/** Lines of JSON. Standard output is kept for what a person at the terminal must read. */
export function createLog(level: string, sift: Sieve): Logger {
  const options: LoggerOptions = {
    level,
    base: undefined,
    timestamp: pino.stdTimeFunctions.isoTime,
    formatters: { level: (label: string) => ({ level: label }) },
    serializers: { err: describeError },
    hooks: {
      logMethod(parts, method) {
        const error = (parts[0] as { err?: unknown } | undefined)?.err;
        if (error) sift(error, () => method.apply(this, parts));
        else method.apply(this, parts);
      },
    },
  };
  return pino(options, process.stderr);
}

export function withoutSecrets(text: string): string {
  return QUOTATIONS.reduce((rest, [pattern, blank]) => rest.replace(pattern, blank), text);
}

/** Takes named fields only: the others can hold a whole row, a request or a connection's settings. */
export function describeError(error: unknown, depth = 0): LoggedError {
  if (typeof error !== 'object' || error === null) return { message: withoutSecrets(`${error}`) };
  const { name, code, message = '', stack, cause } = error as NodeJS.ErrnoException;
  // Prisma prints the call's arguments above its complaint.
  const complaint =
    name === 'PrismaClientValidationError' ? message.trim().split('\n').at(-1) : message;
  return {
    type: name,
    code,
    message: withoutSecrets(String(complaint)),
    stack: stack
      ?.replace(message, '')
      .match(/^ +at .*/gm)
      ?.join('\n'),
    cause: cause && depth < CAUSES_FOLLOWED ? describeError(cause, depth + 1) : undefined,
  };
}
