import { describeRule, type Sentence, sentenceText } from '@/lib/policy/describe-rule';
import { deletesGroup } from '@/lib/policy/findings/edits';
import type { Edit, Severity } from '@/lib/policy/findings/types';
import { formatRanges } from '@/lib/policy/port-set';

import type { Read } from '../context';
import type { Named } from '../views/running';
import type { Found } from './read';

export interface ShownRule {
  id: string;
  sentence: Sentence;
  description: string;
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
  fix: { title: string; steps: string[]; deletesSubject: boolean } | null;
}

export function presentFinding({ actor }: Read, found: Found): ShownFinding {
  const { id, kind, severity, title, detail, subject, ruleIds, causeIds = [], fix } = found;
  const { project, groups, managed, portGroups, addressGroups, rulesById, names } = found.inventory;
  const holders = [...groups, ...managed, ...portGroups, ...addressGroups];
  const name =
    subject.kind === 'interface'
      ? subject.name
      : (holders.find((one) => one.id === subject.id)?.name ?? '');
  const shown = (ids: readonly string[]): ShownRule[] =>
    ids
      .flatMap((ruleId) => rulesById.get(ruleId) ?? [])
      .map((rule) => ({
        id: rule.id,
        sentence: describeRule(rule, names),
        description: rule.description,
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
        const ports = formatRanges(edit.ports);
        return edit.ports.length > 1
          ? `Create port group ${edit.portGroupName} (${ports}), and use it in ${quote(edit.ruleIds)}.`
          : `Change the ports of ${quote(edit.ruleIds)} to ${ports}.`;
      }
      case 'exact-backend-ports':
        return `Set the backend port mode of cluster ${edit.cluster.name} to exact.`;
      case 'delete-group':
        return `Delete ${edit.group.kind.replace('_', ' ')} ${name}.`;
    }
  }

  const otherProjectName = project.id === actor.projectId ? undefined : project.name;
  return {
    id,
    kind,
    severity,
    title,
    detail,
    projectId: project.id,
    subject: { kind: subject.kind, id: subject.id, name, otherProjectName },
    rules: shown(ruleIds),
    causes: shown(causeIds),
    fix: fix && {
      title: fix.title,
      steps: fix.edits.map(stepOf),
      deletesSubject: deletesGroup(fix),
    },
  };
}
