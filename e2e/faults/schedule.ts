import { Random } from '../differential/random';
import { type Fault, FAULTS } from './faults';

export interface Plan {
  seed: number;
  /** New rounds begin for this long. With 0, the run ends once every fault has struck. */
  seconds: number;
  /** Adds a second server, whose connections are never cut. */
  standby?: boolean;
  /** Keeps the faults whose names hold this text. */
  only?: string;
}

export interface Round {
  faults: Fault[];
  /** From the sending of a write to the first fault. */
  delayMs: number;
  holdMs: number;
  /** Without later writes, nothing but the recovery itself can set things right. */
  writesOn: boolean;
  seed: number;
}

/** Longer than the server and the agent wait for a silent peer. */
const LONG_HOLD_MS = 17_000;

const MOST_AT_ONCE = 3;

/** Every fault once, in a random order, and then any until the time is up. Some of those last long. */
export function* drawSchedule({ seed, seconds, only = '' }: Plan): Generator<Round> {
  const random = new Random(seed);
  const chosen = FAULTS.filter(({ name }) => name.includes(only));
  if (chosen.length === 0) {
    throw new Error(`No fault has "${only}" in its name:\n${FAULTS.map((f) => f.name).join('\n')}`);
  }
  const roundOf = (drawn: Fault[], mayLast: boolean): Round => ({
    faults: FAULTS.filter((fault) => drawn.includes(fault)),
    delayMs: random.below(40),
    holdMs: mayLast && random.percent(10) ? LONG_HOLD_MS : 500 + random.below(1000),
    writesOn: random.percent(50),
    seed: random.below(2 ** 31),
  });

  const deadline = performance.now() + seconds * 1000;
  const left = [...chosen];
  let unused = random.times(chosen.length, () => left.splice(random.below(left.length), 1)[0]);
  while (unused.length > 0) {
    const drawn = oneForEachVictim(unused).slice(0, MOST_AT_ONCE);
    unused = unused.filter((fault) => !drawn.includes(fault));
    yield roundOf(drawn, false);
  }
  while (performance.now() < deadline) {
    yield roundOf(oneForEachVictim(random.some(chosen, MOST_AT_ONCE)), true);
  }
}

function oneForEachVictim(faults: Fault[]) {
  return faults.filter((fault) => faults.find(({ victim }) => victim === fault.victim) === fault);
}

export function describeRound({ faults, delayMs, holdMs, writesOn }: Round, index: number) {
  const names = faults.map(({ name }) => name).join(' + ');
  const after = writesOn ? ', then more writes' : '';
  return `${index + 1}. ${names}: ${delayMs} ms into a write, for ${holdMs} ms${after}`;
}
