import type { ReactNode } from 'react';

import { RuleSentence } from '@/components/coverage/rule-sentence';
import { ObjectLink } from '@/components/links/object-link';
import { ruleHref } from '@/components/links/rule-href';
import { Badge } from '@/components/ui/badge';
import { Card } from '@/components/ui/card';
import { Link } from '@/components/ui/link';
import type { Actor } from '@/lib/auth/permissions';
import type { Check } from '@/lib/explain/explain';
import type { Party } from '@/lib/explain/party';
import { describeRule } from '@/lib/policy/describe-rule';
import {
  caveatsOf,
  describeMiss,
  describeReason,
  describeReplies,
} from '@/lib/policy/explain/wording';
import { holderOf, holderTextOf, isOperatorRule } from '@/lib/policy/operator/holder';
import { formatAddress } from '@/lib/policy/prefix';
import type { Rule } from '@/lib/policy/rule';

import { SuggestedRule } from './suggested-rule';

const BADGES = {
  allow: { tone: 'ok', text: 'Allowed' },
  drop: { tone: 'danger', text: 'Dropped' },
  unknown: { tone: 'warn', text: 'Unknown' },
} as const;
const RULES_LISTED = 50;

interface CheckCardProps {
  actor: Actor;
  check: Check;
  /** The switch's answer. */
  children: ReactNode;
}

export function CheckCard({ actor, check, children }: CheckCardProps): ReactNode {
  const { party, packet, judgement } = check;
  const { verdict, passedBy, overridden = [], misses, suggestion, replies } = judgement;
  const rules = passedBy ? [passedBy, ...judgement.rules] : judgement.rules;
  const isIngress = packet.direction === 'ingress';
  const caveats = caveatsOf(party.endpoint, packet, judgement);
  const description = (
    <>
      <ObjectLink kind="interface" id={party.id} name={party.name} />, {isIngress ? 'from' : 'to'}{' '}
      <span className="font-mono">{formatAddress(packet.remote)}</span>
    </>
  );
  const badge = (
    <span className="pr-2">
      <Badge tone={BADGES[verdict].tone}>{BADGES[verdict].text}</Badge>
    </span>
  );
  return (
    <Card title={isIngress ? 'Ingress' : 'Egress'} description={description} actions={badge}>
      <div className="space-y-4">
        <p className="wrap-anywhere">{describeReason(judgement, packet, party)}</p>
        {children}
        {rules.length > 0 && <RuleList party={party} rows={rules.map((rule) => ({ rule }))} />}
        {overridden.length > 0 && (
          <Part title="It overrides">
            <RuleList party={party} rows={overridden.map((rule) => ({ rule }))} />
          </Part>
        )}
        {misses.length > 0 && (
          <Part title="Nearest misses">
            <RuleList
              party={party}
              rows={misses.map((miss) => ({ rule: miss.rule, note: describeMiss(miss, packet) }))}
            />
          </Part>
        )}
        {suggestion && (
          <Part title="The rule that would allow it">
            <SuggestedRule actor={actor} party={party} rule={suggestion} />
          </Part>
        )}
        {replies && (
          <Part title="Replies">
            <p>{describeReplies(replies, packet)}</p>
            {replies.suggestion && (
              <SuggestedRule actor={actor} party={party} rule={replies.suggestion} />
            )}
          </Part>
        )}
        {caveats.length > 0 && (
          <Part title="Good to know">
            <p className="text-muted">{caveats.join(' ')}</p>
          </Part>
        )}
      </div>
    </Card>
  );
}

function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div className="space-y-1.5">
      <h3 className="text-xs font-medium text-faint">{title}</h3>
      {children}
    </div>
  );
}

interface RuleListProps {
  party: Party;
  rows: { rule: Rule; note?: string }[];
}

function RuleList({ party: { names }, rows }: RuleListProps): ReactNode {
  return (
    <ul className="divide-y rounded-md border">
      {rows.slice(0, RULES_LISTED).map(({ rule, note }) => (
        <li
          key={rule.id}
          className="flex flex-wrap items-baseline justify-between gap-x-4 px-3 py-2"
        >
          <div className="min-w-0 grow basis-56">
            <RuleSentence sentence={describeRule(rule, names)} linked={!isOperatorRule(rule)} />
            {note && <p className="text-xs wrap-anywhere text-muted">{note}</p>}
          </div>
          <Link
            href={ruleHref(rule.groupId, rule.id, holderOf(rule))}
            className="link py-1 text-xs wrap-anywhere"
          >
            Rule in {holderTextOf(rule, names)}
          </Link>
        </li>
      ))}
      {rows.length > RULES_LISTED && (
        <li className="px-3 py-2 text-muted">and {rows.length - RULES_LISTED} more</li>
      )}
    </ul>
  );
}
