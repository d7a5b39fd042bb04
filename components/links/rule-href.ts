import { hrefOf } from './object-link';

export function ruleHref(groupId: string, ruleId: string): string {
  return `${hrefOf('security_group', groupId)}?panel=edit-rule&item=${encodeURIComponent(ruleId)}`;
}
