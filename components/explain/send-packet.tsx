'use client';

import { Send } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { useAction } from '@/components/form/use-action';
import { Button } from '@/components/ui/button';
import type { Question } from '@/lib/explain/schema';
import type { PacketOutcome } from '@/lib/model/settings';
import { sendPacketAction } from '@/lib/panel/actions/explain';

const OUTCOMES: Record<PacketOutcome, string> = {
  open: 'It arrived, and the guest answered.',
  refused: 'It arrived, but nothing listens on that port.',
  dropped: 'No answer came back.',
};

interface SendPacketProps {
  question: Question;
  disabledReason: string | undefined;
}

export function SendPacket({ question, disabledReason }: SendPacketProps): ReactNode {
  const { run, isPending, failure } = useAction();
  const [outcome, setOutcome] = useState<PacketOutcome>();
  const send = (): void =>
    run((context) => sendPacketAction(question, context), { onSuccess: setOutcome });
  return (
    <div className="flex flex-wrap items-center gap-x-3 gap-y-2 sm:flex-row-reverse">
      <Button pending={isPending} disabledReason={disabledReason} onClick={send}>
        {!isPending && <Send />} Send a real packet
      </Button>
      <p aria-live="polite" className={failure ? 'text-danger' : 'font-medium'}>
        {!isPending && (failure?.message ?? (outcome && OUTCOMES[outcome]))}
      </p>
    </div>
  );
}
