import { type MapInput, sourceText } from '@/lib/policy/coverage/captions';
import { rangesIn } from '@/lib/policy/coverage/lanes';
import { sourceRowsOf } from '@/lib/policy/coverage/sources';
import { sentenceText } from '@/lib/policy/describe-rule';
import { protocolName } from '@/lib/policy/protocol';
import type { Direction } from '@/lib/policy/rule';

import { type CsvCell, writeCsv } from './csv';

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

type Line = Partial<Record<(typeof COLUMNS)[number], CsvCell>>;

/** A line for each range or chip of each rule, in every row. It can run to millions, so it comes a rule at a time. */
export function* coverageCsv(
  { filter, concealed, names, captionOf }: MapInput,
  direction: Direction,
): Generator<string> {
  yield writeCsv([COLUMNS]);
  for (const { heading, entries } of sourceRowsOf(filter, direction, { concealed })) {
    const { source, exposure, empty } = heading;
    const sources = 'id' in source ? { [source.id]: { name: names.get(source.id) ?? null } } : {};
    const row: Line = {
      direction,
      remote: sourceText(source, { sources }),
      exposure,
      remote_has_addresses: !empty,
    };
    for (const entry of entries) {
      const { id, family } = entry.rule;
      const caption = id ? captionOf(entry.rule) : undefined;
      const rule: Line = {
        ...row,
        family: `IPv${family}`,
        security_group: caption?.groupName,
        rule_id: caption && id,
        rule: caption ? sentenceText(caption.sentence) : 'Port security is off',
        description: caption?.description,
      };
      const lines: Line[] =
        'chip' in entry
          ? [
              {
                protocol: protocolName(entry.chip.protocol),
                icmp_type: entry.chip.type,
                icmp_code: entry.chip.code,
              },
            ]
          : rangesIn(entry.ports).map(({ min, max }) => ({
              protocol: entry.lane,
              ...(entry.lane !== 'any' && { first_port: min, last_port: max }),
            }));
      yield writeCsv(lines.map((line) => COLUMNS.map((name) => line[name] ?? rule[name])));
    }
  }
}
