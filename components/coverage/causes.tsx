import type { ReactNode } from 'react';
import { ruleHref } from '@/components/links/rule-href';
import { Link } from '@/components/ui/link';
import { counted } from '@/components/ui/text';
import type { Captions, RuleCaption } from '@/lib/policy/coverage/captions';
import { sentenceText } from '@/lib/policy/describe-rule';
import type { Mark } from './picture';
import { RuleSentence } from './rule-sentence';
import { usedText } from './used';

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
      ? [{ ...rule, id, isInherited, href: rule.href ?? ruleHref(rule.groupId, id) }]
      : [];
  });
}

/** What a screen reader says for a mark. */
export function spokenMark(mark: Mark, captions: Captions): string {
  const state = mark.kind === 'own' ? '' : `, ${mark.kind}`;
  const use = usedText(mark);
  const first = { ...mark, causes: mark.causes.slice(0, RULES_SPOKEN) };
  const sentences = rulesBehind(first, captions).map((rule) => sentenceText(rule.sentence));
  const more = mark.causes.length - first.causes.length + mark.moreCauses;
  if (more > 0) sentences.push(counted(more, 'more rule'));
  return [`${mark.text}${state}`, ...sentences, ...(use ? [use] : [])].join('. ');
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
  return (
    <ul className="space-y-1.5">
      {rulesBehind({ ...mark, causes: mark.causes.slice(0, limit) }, captions).map((rule) => (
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
    </ul>
  );
}

function noteOn({ groupName, description, isInherited, stateless }: NamedRule): string {
  return [
    isInherited && 'Inherited',
    `In ${groupName}`,
    stateless && 'Stateless: replies need a rule of their own',
    description,
  ]
    .filter(Boolean)
    .join(' · ');
}
