import type { Random } from '../differential/random';
import { isOurs, type Row } from './northbound';
import type { Harm } from './oracle';
import { GROUPS, STRANGERS } from './policy';
import type { Ids } from './writes';

/** Gives the arguments of `ovn-nbctl`. Each names only rows that last the whole run. */
type Edit = (rows: Row[], ids: Ids, random: Random) => string[];

const denySet = (rows: Row[]) => rows.find(({ name }) => /^portcullis_deny/.test(name))!._uuid;
const drops = (rows: Row[]) => rows.filter((row) => isOurs(row) && row.priority === 1001);
const guest = (ids: Ids, random: Random) => ids[random.pick(['ovn-a', 'ovn-b'])];
const sets = (rows: Row[]) => rows.filter((row) => isOurs(row) && /_ip4$/.test(row.name));

/** What someone might do by hand to our northbound rows, by the harm that it can do. */
export const EDITS: Record<Harm, Edit[]> = {
  drops: [
    (_, ids, random) => ['lsp-del', guest(ids, random)],
    (_, ids, random) => ['lsp-set-enabled', guest(ids, random), 'disabled'],
    (_, ids, random) => ['pg-del', ids[random.pick(GROUPS)]],
    (_, ids) => GROUPS.flatMap((group) => ['--', 'clear', 'Port_Group', ids[group], 'acls']),
    (rows) => sets(rows).flatMap(({ _uuid }) => ['--', 'clear', 'Address_Set', _uuid, 'addresses']),
    (_, ids, random) => ['clear', 'Port_Group', ids[random.pick(GROUPS)], 'external_ids'],
  ],
  'drops or admits': [
    (rows) => ['pg-del', denySet(rows)],
    (rows, ids, random) => ['remove', 'Port_Group', denySet(rows), 'ports', guest(ids, random)],
    (rows, _, random) => ['set', 'ACL', random.pick(drops(rows))._uuid, 'action=allow'],
    (rows, _, random) => ['set', 'ACL', random.pick(drops(rows))._uuid, 'match=tcp'],
    (rows) =>
      sets(rows).flatMap(({ _uuid }) => [
        '--',
        'add',
        'Address_Set',
        _uuid,
        'addresses',
        ...STRANGERS,
      ]),
    (_, ids, random) => {
      const port = guest(ids, random);
      return GROUPS.flatMap((group) => ['--', 'add', 'Port_Group', ids[group], 'ports', port]);
    },
  ],
};
