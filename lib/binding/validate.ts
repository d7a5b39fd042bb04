import type { Candidate, Drivers, ExtensionDriver, ValidationMode } from './drivers';
import type { Objection } from './model';

export interface Answer {
  readonly driver: string;
  /** Absent when the driver said yes. */
  readonly objection?: Objection;
}

export interface Verdict {
  readonly extension: string;
  readonly mode: ValidationMode;
  /** In the order asked: from the bottom up. */
  readonly answers: readonly Answer[];
  readonly isMet: boolean;
}

/** A verdict for each extension, as far as the first that is not met. */
export function validate(drivers: Drivers, candidate: Candidate): Verdict[] {
  const verdicts: Verdict[] = [];
  for (const extension of drivers.extensions) {
    const verdict = judge(drivers, extension, candidate);
    verdicts.push(verdict);
    if (!verdict.isMet) break;
  }
  return verdicts;
}

export function unmet(verdicts: readonly Verdict[]): Verdict | undefined {
  return verdicts.find(({ isMet }) => !isMet);
}

export function enforcersOf({ isMet, answers }: Verdict): string[] {
  return isMet ? answers.filter(({ objection }) => !objection).map(({ driver }) => driver) : [];
}

/** Each driver that said no, with its reason. */
export function describeObjections({ answers }: Verdict): string {
  return answers
    .flatMap(({ driver, objection }) => (objection ? `Driver ${driver}: ${objection.reason}.` : []))
    .join(' ');
}

function judge(drivers: Drivers, extension: ExtensionDriver, candidate: Candidate): Verdict {
  const { alias } = extension;
  const mode = extension.validationMode(candidate.port);
  const answers: Answer[] = [];
  const verdict = (isMet: boolean): Verdict => ({ extension: alias, mode, answers, isMet });
  if (mode === 'none') return verdict(true);

  for (const { driver } of candidate.levels.toReversed()) {
    const answer = ask(drivers, driver, alias, candidate);
    answers.push(answer === true ? { driver } : { driver, objection: answer });
    if (mode === 'one' && answer === true) return verdict(true);
    if (mode === 'all' && answer !== true) return verdict(false);
  }
  return verdict(mode === 'all');
}

function ask(
  { mechanisms }: Drivers,
  name: string,
  alias: string,
  candidate: Candidate,
): true | Objection {
  const driver = mechanisms.find((each) => each.name === name);
  try {
    return driver?.validateExtension(alias, candidate) ?? { reason: 'it is not installed' };
  } catch (error) {
    return failureOf(error);
  }
}

export function failureOf(error: unknown): Objection {
  return { reason: `it failed (${error instanceof Error ? error.message : String(error)})` };
}
