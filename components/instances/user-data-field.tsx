'use client';

import { type ReactNode, useRef, useState } from 'react';

import { Button } from '@/components/ui/button';
import { type Bound, Field } from '@/components/ui/field';
import { INSTANCE_LIMITS } from '@/lib/formats/port-security/instance';

import { fromFile, NO_USER_DATA, type UserData } from './instance-form';

const LIMIT = `${INSTANCE_LIMITS.userDataBytes / 1024} KiB`;

export function UserDataField({
  value,
  onChange,
  error,
}: Bound<UserData> & { error: string | undefined }): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  const [fileError, setFileError] = useState<string>();

  function change(next: UserData): void {
    setFileError(undefined);
    onChange(next);
  }

  async function load(file: File | undefined): Promise<void> {
    if (!file) return;
    if (file.size > INSTANCE_LIMITS.userDataBytes) {
      return setFileError(`${file.name} is over ${LIMIT}. cloud-init also reads it gzipped.`);
    }
    change(fromFile(new Uint8Array(await file.arrayBuffer())));
  }

  const isText = value.kind === 'text';
  return (
    <div className="space-y-2">
      <Field
        label="User data"
        hint={`Up to ${LIMIT}. Only the guest and this project's members can read it.`}
        error={fileError ?? error}
        optional
      >
        {(control) => (
          <textarea
            {...control}
            rows={isText ? 9 : 1}
            readOnly={!isText}
            autoComplete="off"
            autoCapitalize="off"
            spellCheck={false}
            placeholder="#cloud-config"
            className="block h-auto control py-[5px] font-mono read-only:resize-none read-only:font-sans read-only:text-muted"
            value={isText ? value.text : `${value.bytes.toLocaleString('en')} bytes, not shown`}
            onChange={(event) => change({ kind: 'text', text: event.target.value })}
          />
        )}
      </Field>
      <div className="flex gap-2">
        <Button size="sm" onClick={() => picker.current?.click()}>
          Load a file
        </Button>
        {!isText && (
          <Button size="sm" onClick={() => change(NO_USER_DATA)}>
            Remove user data
          </Button>
        )}
      </div>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          void load(target.files?.[0]);
          // So that the same file can be chosen again once it is mended.
          target.value = '';
        }}
      />
    </div>
  );
}
