'use client';

import { Check, Copy } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { toast } from 'sonner';

import { Button } from './button';

const CONFIRMATION_MS = 1500;

export function CopyButton({ text, label }: { text: string; label: string }): ReactNode {
  const [isCopied, setCopied] = useState(false);
  useEffect(() => {
    if (!isCopied) return;
    const timer = setTimeout(() => setCopied(false), CONFIRMATION_MS);
    return () => clearTimeout(timer);
  }, [isCopied]);

  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      // Browsers offer the clipboard only over HTTPS and on loopback.
      toast('The browser refused to copy. Select the text instead.', { description: text });
    }
  }

  return (
    <Button
      variant="ghost"
      size="icon-sm"
      aria-label={isCopied ? 'Copied' : `Copy ${label}`}
      onClick={copy}
    >
      {isCopied ? <Check className="text-ok" /> : <Copy />}
    </Button>
  );
}

/** An id or an address on one line, cut to fit. */
export function Copyable({ text, label }: { text: string; label: string }): ReactNode {
  return (
    <span className="flex items-center gap-1">
      <span title={text} className="truncate font-mono text-xs">
        {text}
      </span>
      <CopyButton text={text} label={label} />
    </span>
  );
}
