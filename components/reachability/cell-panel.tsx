'use client';

import type { ReactNode } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { ruleHref } from '@/components/links/rule-href';
import { Link } from '@/components/ui/link';
import { Notice } from '@/components/ui/notice';
import { SidePanel } from '@/components/ui/side-panel';
import { counted } from '@/components/ui/text';
import { useHref } from '@/components/ui/use-href';
import { holderText } from '@/lib/policy/operator/holder';
import type { Family } from '@/lib/policy/prefix';
import type { Direction } from '@/lib/policy/rule';
import type { CellRule, Party, Selection } from '@/lib/views/reachability';

import { CellMark } from './cell-mark';
import { partyName } from './wording';

const EXTENTS = {
  all: { label: 'For all', meaning: 'From every sender to every receiver.' },
  some: { label: 'For some', meaning: 'Only between certain members, or with certain addresses.' },
} as const;

const SIDES = {
  egress: { title: 'Leaving', none: 'No egress rule of the senders admits these receivers.' },
  ingress: { title: 'Entering', none: 'No ingress rule of the receivers admits these senders.' },
};

const NO_RULES = {
  internet: 'The internet has no rules of ours.',
  unfiltered: 'No rule is needed, and these interfaces can claim any address.',
  ungrouped: 'These interfaces are in no group, and no operator rule is about this traffic.',
};

export function CellPanel({
  selection,
  family,
}: {
  selection: Selection;
  family: Family;
}): ReactNode {
  const hrefWith = useHref();
  const { from, to, cell } = selection;
  const stateless = [...new Set([from, to].filter((party) => party.stateless).map(partyName))];
  return (
    <SidePanel
      title={`${partyName(from)} to ${partyName(to)}`}
      description={`From ${membersText(from)} to ${membersText(to)}, over IPv${family}.`}
      closeHref={hrefWith({ from: undefined, to: undefined })}
    >
      {() => (
        <div className="space-y-6 overflow-y-auto p-5">
          <Verdict cell={cell} />
          {stateless.length > 0 && (cell?.all ?? cell?.some) && (
            <Notice tone="warn" title={`Stateless: ${stateless.join(' and ')}`}>
              These packets arrive, but replies pass only if the stateless side has rules for them.
            </Notice>
          )}
          {cell && (
            <Side
              direction="egress"
              party={from}
              rules={selection.egress}
              more={selection.moreRules.egress}
            />
          )}
          {cell && (
            <Side
              direction="ingress"
              party={to}
              rules={selection.ingress}
              more={selection.moreRules.ingress}
            />
          )}
          {from.id !== to.id && (
            <Link
              href={hrefWith({ from: to.id, to: from.id })}
              replace
              scroll={false}
              className="link"
            >
              See the other direction
            </Link>
          )}
        </div>
      )}
    </SidePanel>
  );
}

function membersText({ kind, memberCount }: Party): string {
  return kind === 'internet' ? 'public addresses' : counted(memberCount, 'interface');
}

function Verdict({ cell }: Pick<Selection, 'cell'>): ReactNode {
  if (!cell)
    return (
      <Notice title="No two interfaces">
        Traffic that stays within one interface, or within the internet, is never filtered.
      </Notice>
    );
  if (!cell.all && !cell.some) {
    return (
      <Notice title="Closed">
        Nothing passes both the egress of a sender and the ingress of a receiver.
      </Notice>
    );
  }
  return (
    <dl className="divide-y rounded-md border">
      {(['all', 'some'] as const).map(
        (mark) =>
          cell[mark] && (
            <div key={mark} className="grid grid-cols-[6rem_minmax(0,1fr)] items-start px-3 py-2.5">
              <dt className="flex items-center gap-2 text-exposure-group">
                <CellMark mark={mark} />
                <span className="font-medium text-ink">{EXTENTS[mark].label}</span>
              </dt>
              <dd>
                <p className="font-mono wrap-anywhere">{cell[mark].text}</p>
                <p className="text-xs text-faint">{EXTENTS[mark].meaning}</p>
              </dd>
            </div>
          ),
      )}
    </dl>
  );
}

function Side({
  direction,
  party,
  rules,
  more,
}: {
  direction: Direction;
  party: Party;
  rules: readonly CellRule[];
  more: number;
}): ReactNode {
  const title = `${SIDES[direction].title} ${partyName(party)}`;
  return (
    <section aria-label={title}>
      <h3 className="mb-2 font-semibold wrap-anywhere">{title}</h3>
      {rules.length === 0 && (
        <p className="text-muted">
          {party.kind === 'security_group' ? SIDES[direction].none : NO_RULES[party.kind]}
        </p>
      )}
      <ul className="space-y-2">
        {rules.map((rule, index) => (
          <RuleItem key={index} {...rule} />
        ))}
        {more > 0 && <li className="text-muted">and {counted(more, 'more rule')}</li>}
      </ul>
    </section>
  );
}

function RuleItem(rule: CellRule): ReactNode {
  const { id, groupId, groupName, holder, sentence, isMatched, isOverridden } = rule;
  const remark = isOverridden
    ? " An operator's rule overrides it here."
    : !isMatched && ' The other side lets none of this pass.';
  return (
    <li className="border-l-2 pl-2.5">
      {holder === 'quarantine' ? (
        <RuleSentence sentence={sentence} />
      ) : (
        <Link
          href={ruleHref(groupId, id, holder)}
          className="rounded-xs underline-offset-3 hover:underline"
        >
          <RuleSentence sentence={sentence} />
        </Link>
      )}
      <p className="text-xs wrap-anywhere text-faint">
        In {holder === 'quarantine' ? "a member's quarantine" : holderText(holder, groupName)}.
        {remark}
      </p>
    </li>
  );
}
