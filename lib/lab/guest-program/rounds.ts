import { setTimeout as delay, setImmediate as nextTurn } from 'node:timers/promises';
import type { Question, Verdict } from '../guest-protocol';
import { startAttempt, type Cancel } from './attempts';

interface Attempt {
  outcome?: Verdict | Error;
  answered: Promise<void>;
  cancel?: Cancel;
}

const rounds = new Map<number, Attempt[]>();
let lastId = 0;

/** The second turn of the event loop follows a whole poll of the sockets. */
export async function catchUp(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

export async function beginRound(questions: Question[]): Promise<number> {
  const attempts = await Promise.all(questions.map(begin));
  rounds.set(++lastId, attempts);
  return lastId;
}

async function begin(question: Question): Promise<Attempt> {
  let markAnswered = (): void => {};
  const attempt: Attempt = { answered: new Promise((resolve) => (markAnswered = resolve)) };
  attempt.cancel = await startAttempt(question, (outcome) => {
    attempt.outcome ??= outcome;
    markAnswered();
  });
  return attempt;
}

export function awaitRound(round: number, milliseconds: number): Promise<boolean> {
  const answers = (rounds.get(round) ?? []).map(({ answered }) => answered);
  return Promise.race([Promise.all(answers).then(() => true), delay(milliseconds, false)]);
}

export async function endRound(round: number): Promise<Verdict[]> {
  const attempts = rounds.get(round) ?? [];
  rounds.delete(round);
  await catchUp();
  await Promise.all(attempts.map(({ cancel }) => cancel?.()));
  return attempts.map(({ outcome = 'dropped' }) => {
    if (outcome instanceof Error) throw outcome;
    return outcome;
  });
}
