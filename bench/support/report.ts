import type { Figure } from './benchmark';

export function isMissed({ value, target, least }: Figure): boolean {
  // Put this way round, a value that is not a number misses.
  return (target !== undefined && !(value <= target)) || (least !== undefined && !(value >= least));
}

export function formatTable(figures: readonly Figure[]): string {
  const width = Math.max(...figures.map(({ label }) => label.length));
  const lines = figures.map((figure) => {
    const { label, value, unit, target, least } = figure;
    const shown = `${value.toFixed(value < 100 ? 1 : 0).padStart(8)} ${unit.padEnd(4)}`;
    const verdict = isMissed(figure) ? 'MISSED' : 'met';
    const bound = least === undefined ? `at most ${target}` : `at least ${least}`;
    const judged = (target ?? least) === undefined ? '' : `${bound} ${unit}: ${verdict}`;
    return `    ${label.padEnd(width)} ${shown} ${judged}`.trimEnd();
  });
  return lines.join('\n');
}
