import { type CsvCell, writeCsv } from '@/lib/formats/csv';
import type { CaptionedCoverage } from '@/lib/policy/coverage/captions';
import type { CoverageRow, Origin } from '@/lib/policy/coverage/types';
import { sentenceText } from '@/lib/policy/describe-rule';
import { protocolName } from '@/lib/policy/protocol';

import { sourceText } from './wording';

const COLUMNS = [
  'direction',
  'remote',
  'family',
  'exposure',
  'remote_has_addresses',
  'protocol',
  'first_port',
  'last_port',
  'icmp_type',
  'icmp_code',
  'security_group',
  'rule_id',
  'rule',
  'description',
] as const;

type Entry = Partial<Record<(typeof COLUMNS)[number], CsvCell>>;

/** A line for each range or chip of each rule, in every row, whatever the screen is zoomed to. */
export function coverageCsv({ coverage, captions }: CaptionedCoverage): string {
  const origin = ({ ruleId, family }: Origin): Entry => {
    const rule = captions.rules[ruleId];
    return {
      family: `IPv${family}`,
      security_group: rule?.groupName,
      rule_id: ruleId,
      rule: rule && sentenceText(rule.sentence),
      description: rule?.description,
    };
  };
  const entriesOf = (row: CoverageRow): Entry[] => {
    if (coverage.unfiltered) {
      const rule = 'Port security is off';
      return row.families.map((family) => ({ family: `IPv${family}`, protocol: 'any', rule }));
    }
    const spans = row.lanes.flatMap(({ protocol, spans }) =>
      spans
        .flatMap((span) => span.parts)
        .map((part) => ({
          ...origin(part),
          protocol,
          ...(protocol !== 'any' && { first_port: part.min, last_port: part.max }),
        })),
    );
    const chips = row.chips.flatMap(({ protocol, type, code, parts }) =>
      parts.map((part) => ({
        ...origin(part),
        protocol: protocolName(protocol),
        icmp_type: type,
        icmp_code: code,
      })),
    );
    return [...spans, ...chips];
  };

  const entries = coverage.rows.flatMap((row) =>
    entriesOf(row).map((entry): Entry => ({
      direction: coverage.direction,
      remote: sourceText(row.source, captions),
      exposure: row.exposure,
      remote_has_addresses: !row.empty,
      ...entry,
    })),
  );
  return writeCsv([COLUMNS, ...entries.map((entry) => COLUMNS.map((name) => entry[name]))]);
}
