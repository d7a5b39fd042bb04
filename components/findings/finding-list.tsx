import { clsx } from 'clsx';
import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { ruleHref } from '@/components/links/rule-href';
import { NamedLink } from '@/components/objects/named-link';
import { CloseButton } from '@/components/operator-policies/close-button';
import { EmptyState } from '@/components/ui/empty-state';
import { Link } from '@/components/ui/link';
import type { ShownFinding, ShownRule } from '@/lib/analysis/findings/present';

import { FixButton } from './fix-button';

const SEVERITY_LOOKS = {
  high: { Icon: CircleAlert, colour: 'text-danger', label: 'High severity' },
  medium: { Icon: TriangleAlert, colour: 'text-warn', label: 'Medium severity' },
  low: { Icon: Info, colour: 'text-faint', label: 'Low severity' },
};

const RULES_SHOWN = 4;

interface Look {
  /** Leaves out the explanation and the rules behind it. */
  brief?: boolean;
  /** For the subject's own page. */
  hideSubject?: boolean;
}

export function FindingList({
  findings,
  ...look
}: Look & { findings: readonly ShownFinding[] }): ReactNode {
  return (
    <ul aria-label="Findings" className="divide-y">
      {findings.map((finding) => (
        <Item key={finding.id} finding={finding} {...look} />
      ))}
    </ul>
  );
}

export function NoFindings({ isFiltered = false }: { isFiltered?: boolean }): ReactNode {
  return (
    <EmptyState
      icon={<CircleCheck />}
      title={isFiltered ? 'None of this kind' : 'Nothing needs attention'}
    >
      {isFiltered
        ? 'There are findings of other kinds.'
        : 'No rule opens a sensitive service to the internet, and none was found to be needless.'}
    </EmptyState>
  );
}

function Item({ finding, brief, hideSubject }: Look & { finding: ShownFinding }): ReactNode {
  const { id, severity, title, detail, subject, rules, ruleCount, causes, causeCount, fix } =
    finding;
  const { Icon, colour, label } = SEVERITY_LOOKS[severity];
  return (
    <li className="flex gap-2.5 py-2.5 pr-2 pl-4">
      <Icon role="img" aria-label={label} className={clsx('mt-[3px]', colour)} />
      <div className="flex min-w-0 grow flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <div className="min-w-0 grow basis-72 space-y-1">
          <p className="flex flex-wrap gap-x-2.5">
            <span className="font-medium">{title}</span>
            {!hideSubject && <NamedLink kind={subject.kind} object={subject} />}
          </p>
          <Rules
            groupId={subject.id}
            rules={rules}
            count={ruleCount}
            most={brief ? 1 : RULES_SHOWN}
          />
          {(!brief || !fix) && <p className="text-xs text-faint">{detail}</p>}
          {!brief && (
            <Rules groupId={subject.id} rules={causes} count={causeCount} most={RULES_SHOWN} />
          )}
        </div>
        <div className="flex flex-wrap gap-2 empty:hidden">
          {fix && <FixButton id={id} fix={fix} subject={subject} />}
          {!brief && finding.guardrail && <CloseButton guardrail={finding.guardrail} />}
        </div>
      </div>
    </li>
  );
}

function Rules({
  groupId,
  rules,
  count,
  most,
}: {
  groupId: string;
  rules: readonly ShownRule[];
  count: number;
  most: number;
}): ReactNode {
  if (rules.length === 0) return null;
  return (
    <div className="space-y-1 border-l-2 pl-2.5">
      {rules.slice(0, most).map(({ id, sentence, description, policyId }, index) => (
        <p key={id}>
          <Link
            href={policyId ? ruleHref(policyId, id, 'operator_policy') : ruleHref(groupId, id)}
            className="mr-1.5 rounded-xs underline-offset-3 hover:underline"
          >
            <RuleSentence sentence={sentence} />
          </Link>{' '}
          <span className="text-xs wrap-anywhere text-faint">
            {index === most - 1 && count > most ? `and ${count - most} more` : description}
          </span>
        </p>
      ))}
    </div>
  );
}
