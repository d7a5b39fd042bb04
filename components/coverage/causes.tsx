import type { ReactNode } from 'react';
import { ruleHref } from '@/components/links/rule-href';
import { Link } from '@/components/ui/link';
import { counted } from '@/components/ui/text';
import type { Captions, RuleCaption } from '@/lib/policy/coverage/captions';
import { sentenceText } from '@/lib/policy/describe-rule';
import { holderText } from '@/lib/policy/operator/holder';
import type { Mark } from './picture';
import { RuleSentence } from './rule-sentence';
import { usedText } from './used';
import { KIND_NAMES } from './wording';

interface NamedRule extends RuleCaption {
  readonly id: string;
  readonly isInherited: boolean;
  readonly href: string;
}

const NO_RULE = 'No rule is needed: port security is off, or monitor mode is on.';
const RULES_SPOKEN = 2;

/** Each rule behind a mark once, the row's own first. */
export function rulesBehind({ causes }: Mark, captions: Captions): NamedRule[] {
  return causes.flatMap(({ ruleId: id, isInherited }) => {
    const rule = captions.rules[id];
    return rule
      ? [{ ...rule, id, isInherited, href: rule.href ?? ruleHref(rule.groupId, id, rule.holder) }]
      : [];
  });
}

/** The operator rules that take from a mark, each with the words that lead up to it. */
function limitsOn({ kind, causes }: Mark, captions: Captions): (NamedRule & { lead: string })[] {
  const named = (ids: (string | undefined)[], lead: string): (NamedRule & { lead: string })[] =>
    [...new Set(ids)].flatMap((id) => {
      const rule = id !== undefined && captions.rules[id];
      if (!rule) return [];
      const href = rule.href ?? ruleHref(rule.groupId, id, rule.holder);
      return {
        ...rule,
        id,
        href,
        isInherited: false,
        lead: lead.replace('*', () => rule.remote ?? ''),
      };
    });
  const limits = causes.flatMap((cause) => cause.limits ?? []);
  return [
    ...named(
      limits.map(({ within }) => within),
      'Only within *, by',
    ),
    ...named(
      limits.flatMap(({ except }) => except),
      kind === 'overridden' ? 'Denied by' : 'Except *, by',
    ),
  ];
}

function placeOf({ holder = 'security_group', groupName }: RuleCaption): string {
  return holderText(holder, groupName);
}

/** What a screen reader says for a mark. */
export function spokenMark(mark: Mark, captions: Captions): string {
  const state = mark.kind === 'own' ? '' : `, ${KIND_NAMES[mark.kind]}`;
  const use = usedText(mark);
  const first = { ...mark, causes: mark.causes.slice(0, RULES_SPOKEN) };
  const sentences = rulesBehind(first, captions).map((rule) => sentenceText(rule.sentence));
  const more = mark.causes.length - first.causes.length + mark.moreCauses;
  if (more > 0) sentences.push(counted(more, 'more rule'));
  const limits = limitsOn(first, captions).map((rule) => `${rule.lead} ${placeOf(rule)}`);
  return [`${mark.text}${state}`, ...sentences, ...limits, ...(use ? [use] : [])].join('. ');
}

interface CausesProps {
  mark: Mark;
  captions: Captions;
  limit: number;
  linked: boolean;
}

export function Causes({ mark, captions, limit, linked }: CausesProps): ReactNode {
  if (mark.causes.length + mark.moreCauses === 0) {
    return mark.kind === 'own' && <p className="text-muted">{NO_RULE}</p>;
  }
  const more = Math.max(mark.causes.length - limit, 0) + mark.moreCauses;
  const shown = { ...mark, causes: mark.causes.slice(0, limit) };
  const hasMoreLimits = shown.causes.some(({ limits }) => limits?.moreExcept);
  return (
    <ul className="space-y-1.5">
      {shown.causes.some(({ ruleId }) => ruleId === '') && (
        <li className="text-muted">{NO_RULE}</li>
      )}
      {rulesBehind(shown, captions).map((rule) => (
        <li key={rule.id}>
          {linked ? (
            <Link href={rule.href} scroll={false} className="link">
              <RuleSentence sentence={rule.sentence} />
            </Link>
          ) : (
            <RuleSentence sentence={rule.sentence} />
          )}
          <p className="text-xs wrap-anywhere text-faint">{noteOn(rule)}</p>
        </li>
      ))}
      {more > 0 && <li className="text-xs text-faint">and {counted(more, 'more rule')}</li>}
      {limitsOn(shown, captions).map((rule) => (
        <li key={rule.id} className="text-xs wrap-anywhere text-danger">
          {rule.lead}{' '}
          {linked ? (
            <Link href={rule.href} className="link">
              {placeOf(rule)}
            </Link>
          ) : (
            placeOf(rule)
          )}
        </li>
      ))}
      {hasMoreLimits && (
        <li className="text-xs text-danger">Further exceptions are in the CSV export.</li>
      )}
    </ul>
  );
}

function noteOn(rule: NamedRule): string {
  const { description, isInherited, stateless } = rule;
  return [
    isInherited && 'Inherited',
    `In ${placeOf(rule)}`,
    stateless && 'Stateless: replies need a rule of their own',
    description,
  ]
    .filter(Boolean)
    .join(' · ');
}
