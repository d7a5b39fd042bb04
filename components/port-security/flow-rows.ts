export interface FlowRow {
  id: string;
  table: number;
  priority: number;
  match: string;
  actions: string;
}

/** Splits what `ovs-ofctl dump-flows` printed, and puts it in the order that a switch tries it. */
export function flowRows(lines: readonly string[]): FlowRow[] {
  return lines
    .map((line) => {
      const [place = '', actions = ''] = line.split(/ ?\bactions=/);
      const fields = place.split(/, ?/);
      const numberOf = (name: string): number =>
        Number(fields.find((field) => field.startsWith(`${name}=`))?.split('=')[1] ?? 0);
      return {
        id: line,
        table: numberOf('table'),
        priority: numberOf('priority'),
        match: fields.filter((field) => !/^(cookie|table|priority)=/.test(field)).join(', '),
        actions: actions.replaceAll(/(?<!\(),/g, ', '),
      };
    })
    .sort((a, b) => a.table - b.table || b.priority - a.priority);
}
