'use client';

import { clsx } from 'clsx';
import { FileText, FileUp } from 'lucide-react';
import { type ReactNode, useRef, useState } from 'react';

import { Button } from '@/components/ui/button';

interface DropZoneProps {
  file: File | undefined;
  /** Stands under the file's name. */
  caption: string | undefined;
  disabledReason: string | undefined;
  onFile(file: File): void;
}

export function DropZone({ file, caption, disabledReason, onFile }: DropZoneProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const [isOver, setOver] = useState(false);
  const take = (files: FileList | null): void => {
    if (files?.[0] && !disabledReason) onFile(files[0]);
  };
  const Icon = file ? FileText : FileUp;
  return (
    <div
      className={clsx(
        'flex items-center gap-3 rounded-lg border border-dashed px-4',
        file ? 'py-3' : 'flex-col py-12 text-center',
        isOver ? 'border-focus bg-hover' : 'border-line-strong bg-surface',
      )}
      onDragOver={(event) => {
        event.preventDefault();
        setOver(!disabledReason);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        take(event.dataTransfer.files);
      }}
    >
      <Icon className={clsx('text-faint', file ? 'size-5' : 'size-7')} />
      <div className="min-w-0 grow">
        <p className="font-medium wrap-anywhere">{file?.name ?? 'Drop a file here'}</p>
        <p className="text-xs text-faint">
          {file ? caption : 'JSON or CSV. The format is detected.'}
        </p>
      </div>
      <Button
        variant={file ? 'secondary' : 'primary'}
        disabledReason={disabledReason}
        onClick={() => input.current?.click()}
      >
        {file ? 'Choose another' : 'Choose a file'}
      </Button>
      <input
        ref={input}
        type="file"
        hidden
        onChange={({ target }) => {
          take(target.files);
          // So that the same file, once mended, can be chosen again.
          target.value = '';
        }}
      />
    </div>
  );
}
