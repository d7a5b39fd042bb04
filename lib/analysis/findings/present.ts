import type { Read } from '@/lib/model/context';
import {
  describeRule,
  type Sentence,
  sentenceText,
  summarizePorts,
} from '@/lib/policy/describe-rule';
import { deletesGroup } from '@/lib/policy/findings/edits';
import type { Edit, Severity } from '@/lib/policy/findings/types';
import { isOperatorRule } from '@/lib/policy/operator/holder';
import { portSet } from '@/lib/policy/port-set';
import type { Named } from '../running';
import { type Found, idOfFinding } from './read';

export interface ShownRule {
  id: string;
  sentence: Sentence;
  description: string;
  /** For an operator's rule. */
  policyId?: string;
}

/** Plain JSON, with nothing in it that the reader may not see. */
export interface ShownFinding {
  id: string;
  kind: string;
  severity: Severity;
  title: string;
  detail: string;
  projectId: string;
  subject: Pick<Found['subject'], 'kind'> & Named;
  rules: ShownRule[];
  causes: ShownRule[];
  /** Of these, listed or not. */
  ruleCount: number;
  causeCount: number;
  guardrail?: string;
  fix: { title: string; steps: string[]; deletesSubject: boolean } | null;
}

/** `most` bounds each of its lists. */
export function presentFinding(
  { actor }: Pick<Read, 'actor'>,
  found: Found,
  most = Infinity,
): ShownFinding {
  const { kind, severity, title, detail, subject, ruleIds, causeIds = [], fix } = found;
  const { project, groups, managed, portGroups, addressGroups, rulesById, names } = found.inventory;
  const holders = {
    security_group: [...groups, ...managed],
    port_group: portGroups,
    address_group: addressGroups,
  };
  const name =
    subject.kind === 'interface' || subject.kind === 'operator_policy'
      ? subject.name
      : (holders[subject.kind].find((one) => one.id === subject.id)?.name ?? '');
  const shown = (ids: readonly string[]): ShownRule[] =>
    ids
      .slice(0, most)
      .flatMap((ruleId) => rulesById.get(ruleId) ?? [])
      .map((rule) => ({
        id: rule.id,
        sentence: describeRule(rule, names),
        description: rule.description ?? '',
        ...(isOperatorRule(rule) && { policyId: rule.groupId }),
      }));
  const quote = (ids: readonly string[]): string =>
    shown(ids)
      .map(({ sentence }) => `“${sentenceText(sentence)}”`)
      .join(' and ');

  function stepOf(edit: Edit): string {
    switch (edit.type) {
      case 'add-rule':
        return `Add “${sentenceText(describeRule(edit.rule, names))}”.`;
      case 'delete-rule':
        return `Delete ${quote([edit.ruleId])}.`;
      case 'set-ports': {
        const ports = summarizePorts(edit.ports);
        return edit.ports.length > 1
          ? `Create port group ${edit.portGroupName} (${ports}), and use it in ${quote(edit.ruleIds)}.`
          : `Change the ports of ${quote(edit.ruleIds)} to ${ports}.`;
      }
      case 'exact-backend-ports':
        return `Set the backend port mode of cluster ${edit.cluster.name} to exact.`;
      case 'remove-entries':
        return `Remove ${summarizePorts(portSet(edit.entries))} from port group ${name}.`;
      case 'forget-drift':
        return 'Forget this finding. It comes back if the switch disagrees again.';
      case 'delete-group':
        return `Delete ${edit.group.kind.replace('_', ' ')} ${name}.`;
    }
  }

  /** A long fix deletes rules, and its last step says what takes their place. */
  function stepsOf(edits: readonly Edit[]): string[] {
    if (edits.length <= most + 2) return edits.map(stepOf);
    return [
      ...edits.slice(0, most).map(stepOf),
      `Delete ${edits.length - most - 1} more rules like these.`,
      ...edits.slice(-1).map(stepOf),
    ];
  }

  const otherProjectName = project.id === actor.projectId ? undefined : project.name;
  return {
    id: idOfFinding(found),
    kind,
    severity,
    title,
    detail,
    projectId: project.id,
    subject: { kind: subject.kind, id: subject.id, name, otherProjectName },
    rules: shown(ruleIds),
    causes: shown(causeIds),
    ruleCount: ruleIds.length,
    causeCount: causeIds.length,
    guardrail: found.guardrail,
    fix: fix && {
      title: fix.title,
      steps: stepsOf(fix.edits),
      deletesSubject: deletesGroup(fix),
    },
  };
}
