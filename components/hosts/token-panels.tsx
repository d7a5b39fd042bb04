'use client';

import { type ReactNode, useState } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { CodeBlock } from '@/components/ui/code-block';
import { TextField } from '@/components/ui/field';
import { SecretPanel } from '@/components/ui/secret-panel';
import { createHostAction, issueHostTokenAction } from '@/lib/panel/actions/hosts';
import type { Enrolment } from '@/lib/resources/hosts/schema';

const TOKEN_FILE = '/etc/portcullis/agent.token';

export function NewHostPanel(): ReactNode {
  const [enrolment, setEnrolment] = useState<Enrolment>();
  const form = useForm({
    initial: { name: '', description: '' },
    submit: (values, context) => createHostAction(values, context),
    onSuccess: setEnrolment,
  });
  if (enrolment) return <TokenPanel {...enrolment} />;
  return (
    <FormPanel
      form={form}
      title="New host"
      description="A machine with Open vSwitch and an agent."
      submitLabel="Add host"
    >
      <TextField
        label="Name"
        mono
        placeholder="compute-2"
        hint="What an interface's binding:host_id names. It cannot be changed."
        {...form.field('name')}
      />
      <TextField label="Description" optional {...form.field('description')} />
    </FormPanel>
  );
}

export function NewTokenPanel({ hostId }: { hostId: string }): ReactNode {
  const [enrolment, setEnrolment] = useState<Enrolment>();
  const form = useForm({
    initial: {},
    submit: (_, context) => issueHostTokenAction(hostId, context),
    onSuccess: setEnrolment,
  });
  if (enrolment) return <TokenPanel {...enrolment} />;
  return (
    <FormPanel form={form} title="New token" submitLabel="Issue token">
      <p>
        Any earlier token stops working at once. Until the agent has the new one, it keeps enforcing
        what it holds and gets no changes.
      </p>
    </FormPanel>
  );
}

function TokenPanel({ host, token }: Enrolment): ReactNode {
  const command = `portcullis agent --state /var/lib/portcullis-agent --url ${location.origin} --token-file ${TOKEN_FILE}`;
  return (
    <SecretPanel noun="token" title={`The token of ${host.name}`} closeHref={`/hosts/${host.id}`}>
      <p className="pt-2">
        Save it on the host as <code className="font-mono text-xs">{TOKEN_FILE}</code>, readable by
        root alone:
      </p>
      <CodeBlock label="token" code={token} />
      <p className="pt-2">Then start the agent:</p>
      <CodeBlock label="command" code={command} />
    </SecretPanel>
  );
}
