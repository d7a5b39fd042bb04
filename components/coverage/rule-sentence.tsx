import { Fragment, type ReactNode } from 'react';

import { ObjectLink } from '@/components/links/object-link';
import type { Sentence, SentencePart } from '@/lib/policy/describe-rule';

const PAGE_KINDS = {
  'port-group': 'port_group',
  group: 'security_group',
  'address-group': 'address_group',
} as const;

const LOOKS = {
  words: 'text-muted',
  protocol: 'font-medium text-ink',
  ports: 'font-mono text-ink',
  address: 'font-mono text-ink',
  anywhere: 'font-medium text-exposure-public',
};

interface RuleSentenceProps {
  sentence: Sentence;
  /** Groups link to their pages. */
  linked?: boolean;
}

export function RuleSentence({ sentence, linked = false }: RuleSentenceProps): ReactNode {
  return (
    <span className="wrap-anywhere">
      {sentence.map((part, index) => (
        <Fragment key={index}>
          {index > 0 && ' '}
          <Part part={part} linked={linked} />
        </Fragment>
      ))}
    </span>
  );
}

function Part({ part, linked }: { part: SentencePart; linked: boolean }): ReactNode {
  if (!('id' in part)) return <span className={LOOKS[part.kind]}>{part.text}</span>;
  if (part.id === null) return <span className="text-muted italic">{part.text}</span>;
  return (
    <bdi className="font-medium text-ink">
      {linked ? (
        <ObjectLink kind={PAGE_KINDS[part.kind]} id={part.id} name={part.text} />
      ) : (
        part.text
      )}
    </bdi>
  );
}
