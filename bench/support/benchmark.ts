import type { Endpoint } from '../api/endpoint';

/** One line of the printed table. */
export interface Figure {
  label: string;
  value: number;
  /** Such as `ms`, `MiB`, or `×` for a ratio. */
  unit: string;
  /** The most that the value may be. A figure without one is only for information. */
  target?: number;
  /** A target the other way round. */
  least?: number;
}

export interface Benchmark {
  title: string;
  /** `peer` is another server to measure in the same run. */
  run(options: { peer?: Endpoint }): Promise<Figure[]>;
}

export function milliseconds(label: string, value: number, target?: number): Figure {
  return { label, value, unit: 'ms', target };
}

export function ratio(label: string, value: number, target?: number): Figure {
  return { label, value, unit: '×', target };
}
