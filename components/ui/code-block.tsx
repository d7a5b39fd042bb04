import type { ReactNode } from 'react';

import { CopyButton } from './copy';

/** `label` names the content for the copy button: "Copy match". */
export function CodeBlock({ code, label }: { code: string; label: string }): ReactNode {
  return (
    <div className="flex items-start gap-2 rounded-md border bg-sunken py-1.5 pr-1.5 pl-3">
      <pre className="min-w-0 grow py-0.5 font-mono text-xs leading-5 wrap-anywhere whitespace-pre-wrap">
        {code}
      </pre>
      <CopyButton text={code} label={label} />
    </div>
  );
}
