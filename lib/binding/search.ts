import type { Drivers, MechanismDriver, Offer } from './drivers';
import type { Level, Objection, Segment, BindingRequest, Vif } from './model';
import { failureOf, unmet, validate, type Verdict } from './validate';

export const MAX_LEVELS = 10;

/** One step of the search: a driver that would not bind below `above`, or a whole candidate. */
export type Attempt =
  | { kind: 'declined'; above: string[]; driver: string; objection: Objection }
  | { kind: 'candidate'; levels: Level[]; verdicts: Verdict[] };

export interface Bound {
  levels: Level[];
  vif: Vif;
  verdicts: Verdict[];
}

export interface Outcome {
  /** Undefined is `binding_failed`. */
  bound: Bound | undefined;
  trace: Attempt[];
}

/** ML2's depth-first search, in which a candidate that fails validation counts as a decline. */
export function search(drivers: Drivers, subject: BindingRequest): Outcome {
  const trace: Attempt[] = [];

  function bindBelow(above: Level[], segments: readonly Segment[]): Bound | undefined {
    if (above.length === MAX_LEVELS) return undefined;
    for (const driver of drivers.mechanisms) {
      const { name } = driver;
      const holdsOne = above.some(
        (level) => level.driver === name && segments.some((each) => isSame(each, level.segment)),
      );
      if (holdsOne) continue;

      const offer = offerOf(driver, subject, segments);
      if ('reason' in offer) {
        const names = above.map((level) => level.driver);
        trace.push({ kind: 'declined', above: names, driver: name, objection: offer });
        continue;
      }
      const levels = [...above, { driver: name, segment: offer.segment }];
      const bound = 'vif' in offer ? finish(levels, offer.vif) : bindBelow(levels, offer.handsDown);
      if (bound) return bound;
    }
    return undefined;
  }

  function finish(levels: Level[], vif: Vif): Bound | undefined {
    const verdicts = validate(drivers, { ...subject, levels });
    trace.push({ kind: 'candidate', levels, verdicts });
    return unmet(verdicts) ? undefined : { levels, vif, verdicts };
  }

  return { bound: bindBelow([], subject.port.network.segments), trace };
}

function offerOf(
  driver: MechanismDriver,
  subject: BindingRequest,
  segments: readonly Segment[],
): Offer {
  try {
    return driver.bind(subject, segments);
  } catch (error) {
    return failureOf(error);
  }
}

function isSame(a: Segment, b: Segment): boolean {
  return a.type === b.type && a.physnet === b.physnet && a.id === b.id;
}
