import type { ReactNode } from 'react';

import { Swatch } from '@/components/coverage/legend';
import { RuleSentence } from '@/components/coverage/rule-sentence';
import { ruleHref } from '@/components/links/rule-href';
import { Badge } from '@/components/ui/badge';
import { Link } from '@/components/ui/link';
import { nameOf } from '@/components/ui/text';
import { sourceText } from '@/lib/policy/coverage/captions';
import { summarizePorts } from '@/lib/policy/describe-rule';
import { holderText } from '@/lib/policy/operator/holder';

import type { Opening } from './answer-rows';

const DOUBTS = { part: 'Part of that prefix', unknown: 'May hold that address' };

export function From({ from, family, sourceMatch, limits }: Opening): ReactNode {
  const { source, sourceName: name, exposure } = from;
  const text = source
    ? sourceText(source, { sources: 'id' in source ? { [source.id]: { name } } : {} })
    : "another project's group";
  return (
    <span className="flex flex-wrap items-center gap-x-2">
      <Swatch kind="own" exposure={exposure} />
      <span
        className={
          source?.kind === 'prefix' ? 'font-mono wrap-anywhere' : 'font-medium wrap-anywhere'
        }
      >
        {text}
      </span>{' '}
      {source?.kind !== 'prefix' && <span className="text-xs text-faint">IPv{family}</span>}
      {limits && <span className="text-xs wrap-anywhere text-muted">{limits}</span>}
      {sourceMatch !== 'all' && !(limits && sourceMatch === 'part') && (
        <Badge tone="warn">{DOUBTS[sourceMatch]}</Badge>
      )}
    </span>
  );
}

export function Ports({ protocols, ports }: Opening): ReactNode {
  return (
    <span className="font-mono">
      {protocols.join('/').toUpperCase()} {summarizePorts(ports)}
    </span>
  );
}

export function OpenedBy({ group, ruleId, sentence, holder }: Opening): ReactNode {
  if (!holder) return <Badge tone="public">Port security off, or monitor mode</Badge>;
  return (
    <Link
      href={ruleHref(group.id, ruleId, holder)}
      className="rounded-xs underline-offset-3 hover:underline"
    >
      <RuleSentence sentence={sentence} />{' '}
      <span className="text-xs wrap-anywhere text-faint">
        in {holderText(holder, nameOf(group))}
      </span>
    </Link>
  );
}
