import type { Flow } from './flow';
import { goTo, PRIORITY, setObject, STAGE, TABLE } from './pipeline';

/** In `reg6`, where no object has this id. The stage stays, so that the checks below still apply. */
export const THROUGH = 1;

/** Drops what any port sends, but for these and the guarded ones, whose flows come first. */
export function* gateFlows(passing: readonly number[]): Generator<Flow> {
  const table = TABLE.ports;
  const waiting = { reg6: 0, reg7: STAGE.arrived };
  for (const inPort of passing) {
    const actions = [setObject(THROUGH), goTo(table)];
    yield { table, priority: PRIORITY.throughGate, match: { ...waiting, inPort }, actions };
  }
  yield { table, priority: PRIORITY.gate, match: waiting, actions: [] };
}
