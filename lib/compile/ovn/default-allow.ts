import { denySetName, numberedUuid } from './names';
import { type DesiredRow, type Element, type Fragment, fragment } from './rows';

/** The three stages in which OVN applies ACLs. */
const STAGES = [
  { direction: 'from-lport', port: 'inport', options: {} },
  { direction: 'from-lport', port: 'inport', options: { 'apply-after-lb': 'true' } },
  { direction: 'to-lport', port: 'outport', options: {} },
] as const;

/**
 * Undoes `default_acl_drop` where we decide: on our own switches, and for the ports that we filter on
 * others'. These lie below our default deny, so they admit only what OVN admits without that option.
 */
export function compileDefaultAllow(
  installationId: string,
  switchIds: readonly string[],
): Fragment {
  const aclsFor = (firstNumber: number, matchOf: (port: string) => string): DesiredRow[] =>
    STAGES.map(({ direction, port, options }, stage) => ({
      table: 'ACL',
      uuid: numberedUuid(installationId, firstNumber + stage),
      columns: { direction, priority: 0, match: matchOf(port), action: 'allow', options },
      labels: { 'portcullis:purpose': 'undo-default-acl-drop' },
      needs: installationId,
    }));
  const ofPorts = aclsFor(0, (port) => `${port} == @${denySetName(installationId)}`);
  // An ACL that nothing refers to cannot exist.
  const ofSwitches = switchIds.length > 0 ? aclsFor(STAGES.length, () => '1') : [];
  const within = (row: string, acls: DesiredRow[]): Element[] =>
    acls.map(({ uuid }) => ({ row, column: 'acls', value: uuid }));
  return fragment({
    rows: [...ofPorts, ...ofSwitches],
    elements: [
      ...within(installationId, ofPorts),
      ...switchIds.flatMap((id) => within(id, ofSwitches)),
    ],
  });
}
