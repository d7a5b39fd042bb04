import type { Rule } from '../rule';
import type { Edit, Fix, OwnGroup } from './types';

const NAME_KEPT = 200;

export function deletingRule({ id }: Rule): Fix {
  return { title: 'Delete the rule', edits: [{ type: 'delete-rule', ruleId: id }] };
}

export function deletesGroup({ edits }: Fix): boolean {
  return edits.some(({ type }) => type === 'delete-group');
}

/** Leaves room for the ending within the limit on names. */
export function portGroupNameFor({ name }: Pick<OwnGroup, 'name'>, ending: string): string {
  const start = name.slice(0, NAME_KEPT).replace(/\p{Surrogate}$/u, '');
  return `${start}-${ending}`;
}

/** What the rules would mean once the edits were made. */
export function rulesAfter(rules: readonly Rule[], edits: readonly Edit[]): Rule[] {
  const byId = new Map(rules.map((rule) => [rule.id, rule]));
  edits.forEach((edit, index) => {
    switch (edit.type) {
      case 'add-rule':
        return byId.set(`new-${index}`, { ...edit.rule, id: `new-${index}` });
      case 'delete-rule':
        return byId.delete(edit.ruleId);
      case 'set-ports': {
        const { ports, ruleIds } = edit;
        const portGroupId = ports.length > 1 ? `new-${index}` : null;
        return rules
          .filter(({ id }) => ruleIds.includes(id))
          .forEach((rule) =>
            byId.set(rule.id, { ...rule, selector: { kind: 'ports', ports, portGroupId } }),
          );
      }
      case 'delete-group':
        return rules
          .filter(({ groupId }) => groupId === edit.group.id)
          .forEach(({ id }) => byId.delete(id));
      case 'forget-drift':
        return;
      case 'remove-entries':
        throw new RangeError("only the port group's other entries tell what is left");
      case 'exact-backend-ports':
        throw new RangeError('only the cluster knows what its rules become');
    }
  });
  return [...byId.values()];
}
