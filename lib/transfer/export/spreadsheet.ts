import { type CsvCell, writeCsv } from '@/lib/formats/csv';
import { type Contents, withPlainPorts, withPlainRemotes } from '@/lib/formats/flatten';
import { mayBeDamaged } from '@/lib/formats/import/cells';
import { compareTexts, pairRules, writeTime } from '@/lib/formats/policy-manifests/write';
import { hasPorts, isIcmp } from '@/lib/formats/rule-words';
import type { Read } from '@/lib/model/context';
import { checkLimit } from '@/lib/model/validate';
import { groupBy } from '@/lib/policy/group-by';
import { FIRST_PORT, formatRange, LAST_PORT } from '@/lib/policy/port-set';
import type { RuleFields } from '@/lib/policy/rule';

import { loadProjectObjects } from '../project-objects/load';
import { exported, referencesIn } from './references';

const HEADINGS = [
  ...['group', 'direction', 'protocol', 'ports', 'remote', 'remote group', 'family'],
  ...['description', 'expires at', 'stateful', 'group id'],
];

/** The project's rules as CSV that the importer reads, with port and address groups spelled out. */
export async function exportSpreadsheet(read: Read): Promise<string> {
  const inProject = await loadProjectObjects(read);
  const { contents } = inProject;
  const referenceTo = referencesIn(inProject);
  // The importer tidies its cells, so a name that it would alter cannot serve as a reference.
  const cellFor = (id: string): string =>
    /^\w[!-~]*$/.test(referenceTo(id)) ? referenceTo(id) : id;
  const rows = inProject.rules.reduce(
    (count, rule) =>
      count + (contents.addresses.get(rule.remote_address_group_id ?? '')?.length ?? 1),
    0,
  );
  checkLimit('format', rows, read.limits.importRules, 'rows in a spreadsheet');

  const byGroup = groupBy(inProject.rules, (rule) => rule.security_group_id);
  const lines = exported(inProject, inProject.objects.security_group).flatMap((group) => {
    const plain = (byGroup.get(group.id) ?? []).flatMap((rule) => withPlainRemotes(rule, contents));
    const ofRules = plain
      .flatMap((rule) => pairRules([rule]))
      .flatMap(({ rule, family }): CsvCell[][] => {
        const ports = portsCell(rule, contents);
        if (ports === undefined) return [];
        const { direction, protocol, remote_group_id: peer, description, expires_at } = rule;
        const remote = peer ? ['', cellFor(peer)] : [rule.remote_ip_prefix ?? 'any', ''];
        const notes = [family, description, writeTime(expires_at)];
        return [[direction, protocol ?? 'any', ports, ...remote, ...notes]];
      })
      .sort((a, b) => compareTexts(a.join(), b.join()));
    // A group without rules has a row too, since others may name it.
    const cells = ofRules.length > 0 ? ofRules : [Array<CsvCell>(HEADINGS.length - 3).fill('')];
    return cells.map((each) => [group.name, ...each, group.stateful ? 'yes' : 'no', group.id]);
  });
  // The importer takes this character for a sign of a damaged file.
  return writeCsv([HEADINGS, ...lines]).replaceAll('\uFFFD', '?');
}

/** Undefined for a rule that matches nothing. */
function portsCell(rule: RuleFields, contents: Contents): string | undefined {
  const { protocol, port_range_min: type, port_range_max: code } = rule;
  if (isIcmp(protocol) && type !== null) {
    return code === null ? `type ${type}` : `type ${type} code ${code}`;
  }
  if (!hasPorts(protocol)) return '';
  const ranges = withPlainPorts(rule, contents).map(
    ({ port_range_min: min, port_range_max: max }) => {
      if (min === null || max === null) return 'all';
      // In one piece it would be read back as "all", which also admits port 0.
      if (min === FIRST_PORT && max === LAST_PORT) return `${min}-${max - 1}, ${max}`;
      return mayBeDamaged(min) ? `${min}-${max}` : formatRange({ min, max });
    },
  );
  return ranges.length > 0 ? ranges.join(', ') : undefined;
}
