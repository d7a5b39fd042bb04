export interface Place {
  row: number;
  column: number;
}

const PAGE = 10;

/** The cell that a key leads to, in a square grid. */
export function placeAfterKey(
  { row, column }: Place,
  key: string,
  size: number,
): Place | undefined {
  const moves: Record<string, Place | undefined> = {
    ArrowUp: { row: row - 1, column },
    ArrowDown: { row: row + 1, column },
    ArrowLeft: { row, column: column - 1 },
    ArrowRight: { row, column: column + 1 },
    PageUp: { row: row - PAGE, column },
    PageDown: { row: row + PAGE, column },
    Home: { row, column: 0 },
    End: { row, column: size - 1 },
  };
  const next = moves[key];
  const clamp = (index: number): number => Math.max(0, Math.min(index, size - 1));
  return next && { row: clamp(next.row), column: clamp(next.column) };
}
