/** One line of the printed table. */
export interface Figure {
  label: string;
  value: number;
  /** Such as `ms`, `MiB`, or `×` for a ratio. */
  unit: string;
  /** The most that the value may be. A figure without one is only for information. */
  target?: number;
}

export interface Benchmark {
  title: string;
  run(): Promise<Figure[]>;
}

export function milliseconds(label: string, value: number, target?: number): Figure {
  return { label, value, unit: 'ms', target };
}

export function ratio(label: string, value: number, target?: number): Figure {
  return { label, value, unit: '×', target };
}
