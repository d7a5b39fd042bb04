import { type Axis, middleOf } from './axis';
import type { Mark } from './picture';

/** The mark that a key leads to. Up and down go to the nearest mark of the next line. */
export function markAfterKey(
  lines: readonly (readonly Mark[])[],
  from: Mark,
  key: string,
  axis: Axis,
): Mark | undefined {
  const all = lines.flat();
  const lineIndex = lines.findIndex((line) => line.includes(from));
  const line = lines[lineIndex] ?? [];
  const placeOf = ({ ports }: Mark): number => (ports ? middleOf(axis, ports) : 0);
  const distance = (mark: Mark): number => Math.abs(placeOf(mark) - placeOf(from));
  const nearestIn = (other: readonly Mark[] = []): Mark =>
    other.toSorted((a, b) => distance(a) - distance(b))[0] ?? from;

  switch (key) {
    case 'ArrowLeft':
      return all[all.indexOf(from) - 1] ?? from;
    case 'ArrowRight':
      return all[all.indexOf(from) + 1] ?? from;
    case 'ArrowUp':
      return nearestIn(lines[lineIndex - 1]);
    case 'ArrowDown':
      return nearestIn(lines[lineIndex + 1]);
    case 'Home':
      return line[0];
    case 'End':
      return line.at(-1);
    default:
      return undefined;
  }
}
