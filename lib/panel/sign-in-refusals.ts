import type { ErrorCode } from '@/lib/model/errors';

const WRONG = 'The user name or the password is wrong.';

const REFUSALS = new Map<string, string>([
  ['Unauthorized', WRONG],
  ['HTTPBadRequest', WRONG],
  ['TooManyRequests', 'Too many failed sign-ins. Try again in a minute.'],
  ['PolicyNotAuthorized', 'This account has no access to any project. Ask an operator for a role.'],
  ['Conflict', 'The provider did not say which groups you are in. Ask an operator.'],
] satisfies [ErrorCode, string][]);

/** The code may come from the address bar, so it only ever selects a sentence. */
export function refusalText(code: string | undefined): string {
  return REFUSALS.get(code ?? '') ?? "Signing in did not work. The server's log has the details.";
}
