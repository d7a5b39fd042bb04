import { PRIORITY } from './acl';
import { compileDefaultDeny } from './default-deny';
import { anchorName, numberedUuid } from './names';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';

/** Above the numbers of the default allow and of the link services. */
const FIRST_NUMBER = 0x200;

/** A drop that is to be installed among the first joins this switch too. */
export function statefulAnchorUuid(installationId: string): string {
  return numberedUuid(installationId, FIRST_NUMBER + 1);
}

/**
 * ovn-controller fetches the flows that several switches share, and installs them, before it has those
 * of one switch alone. The shared ones deliver what other chassis send, so the default deny must be among
 * them. Two switches with no port see to that: OVN words a drop differently on a stateful switch.
 */
export function compileDenyAnchors(installationId: string): Fragment {
  const [stateless, stateful, tracking] = [0, 1, 2].map((number) =>
    numberedUuid(installationId, FIRST_NUMBER + number),
  ) as [string, string, string];
  const labels = { 'portcullis:purpose': 'share-default-deny' };
  const anchor = (uuid: string, kind: 'stateless' | 'stateful'): DesiredRow => ({
    table: 'Logical_Switch',
    uuid,
    columns: { name: anchorName(installationId, kind), other_config: {} },
    labels,
  });
  const drops = compileDefaultDeny(installationId).rows.filter(
    (row) => row.table === 'ACL' && row.columns.priority === PRIORITY.defaultDeny,
  );
  const within = (row: string, value: string): Element => ({ row, column: 'acls', value });
  return fragment({
    rows: [
      anchor(stateless, 'stateless'),
      anchor(stateful, 'stateful'),
      {
        table: 'ACL',
        uuid: tracking,
        // It matches nothing. Being there makes its switch stateful.
        columns: { direction: 'to-lport', priority: 1, match: '0', action: 'allow-related' },
        labels,
        needs: stateful,
      },
    ],
    elements: [
      ...drops.flatMap(({ uuid }) => [within(stateless, uuid), within(stateful, uuid)]),
      within(stateful, tracking),
    ],
  });
}
