import { type MapInput, sourceText } from '@/lib/policy/coverage/captions';
import { entriesOf } from '@/lib/policy/coverage/entries';
import { rangesIn } from '@/lib/policy/coverage/lanes';
import { sourceRowsOf } from '@/lib/policy/coverage/sources';
import { remoteText, sentenceText } from '@/lib/policy/describe-rule';
import { holderOf } from '@/lib/policy/operator/holder';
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
  'operator_policy',
  'only_within',
  'except',
] as const;

type Line = Partial<Record<(typeof COLUMNS)[number], CsvCell>>;

/** A line for each range or chip that passes by each rule, in every row. It can run to millions, so it comes a rule at a time. */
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
    const byShare = new Map(entries.map((entry) => [entry.share, entry]));
    for (const entry of [...byShare.values()].flatMap(({ rule, share }) =>
      entriesOf({ rule, share, exposure }, true),
    )) {
      const { within, except } = entry.share;
      const holder = holderOf(entry.rule);
      const { id, family } = entry.rule;
      const caption = id ? captionOf(entry.rule) : undefined;
      const rule: Line = {
        ...row,
        family: `IPv${family}`,
        [holder === 'security_group' ? holder : 'operator_policy']: caption?.groupName,
        only_within: within && remoteText(within.remote, names),
        except: [...new Set(except.map(({ remote }) => remoteText(remote, names)))].join('; '),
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
