import { type CsvCell, writeCsv } from './csv';
import { type Decider, describeDecider } from './traffic-wording';

const COLUMNS = [
  'interface_id',
  'interface_name',
  'direction',
  'protocol',
  'remote_ip',
  'port',
  'service',
  'shape',
  'verdict',
  'is_answered',
  'connections',
  'first_seen',
  'last_seen',
] as const;

type Row = Record<(typeof COLUMNS)[number], CsvCell> & {
  rule_ids: readonly string[];
  decided_by: Decider | null;
};

export const TRAFFIC_CSV_HEADER = writeCsv([[...COLUMNS, 'rule_ids', 'decided_by']]);

export function trafficCsv(rows: readonly Row[]): string {
  return writeCsv(
    rows.map((row) => [
      ...COLUMNS.map((column) => row[column]),
      row.rule_ids.join(' '),
      describeDecider(row.decided_by),
    ]),
  );
}
