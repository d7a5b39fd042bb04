'use client';

import { type ReactNode, useMemo } from 'react';

import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { TextField } from '@/components/ui/field';
import { Segmented } from '@/components/ui/toggles';
import { createRulesAction, updateRuleAction } from '@/lib/panel/actions/security-groups';
import { portProtocol } from '@/lib/policy/protocol';
import type { RuleForm } from '@/lib/policy/rule-form/form';
import { readForm } from '@/lib/policy/rule-form/read-form';
import { isIcmp, typedProtocol } from '@/lib/policy/rule-form/read-service';
import type { RuleChoices } from '@/lib/views/rule-editor';

import { DraftOverrides } from './draft-overrides';
import {
  ALIASES,
  describeChoice,
  DIRECTIONS,
  freeName,
  namesOf,
  problemsOf,
} from './editor-values';
import { ExpiryField } from './expiry-field';
import { IcmpFields, ProtocolFields } from './protocol-fields';
import { RemoteField } from './remote-field';
import { RulePortsField } from './rule-ports-field';
import { RuleSummary } from './rule-summary';

interface RuleEditorProps {
  title: string;
  group: { id: string; name: string; projectName: string; stateful: boolean };
  initial: RuleForm;
  /** The rule to change in place. Without one, saving adds rules. */
  edited?: { id: string; revision: number };
  choices: RuleChoices;
  isUnderPolicy?: boolean;
  disabledReason: string | undefined;
}

export function RuleEditor(props: RuleEditorProps): ReactNode {
  const { title, group, initial, edited, choices, disabledReason } = props;
  const names = useMemo(() => namesOf(choices), [choices]);
  const form = useForm({
    initial,
    revision: edited?.revision,
    validate: problemsOf,
    previewed: true,
    submit(values, context, revision) {
      const portGroupName = values.portGroupName.trim() || freeName(group.name, values, choices);
      const named = { ...values, portGroupName };
      return edited
        ? updateRuleAction({ id: edited.id, revision }, named, context)
        : createRulesAction(group.id, named, context);
    },
    success: 'Rule saved',
    aliases: ALIASES,
    describe: (field, value) => describeChoice(field, value, names),
  });

  const { values } = form;
  const reading = readForm(values, { names, rangesOf: (id) => choices.ports[id] ?? [] });
  const editing = { form, reading, choices, names };
  const protocol = typedProtocol(values);
  // A field that holds text stays, whatever the protocol, until the user has dealt with it.
  const hasPorts = portProtocol(protocol ?? null) || values.ports || values.portGroupId;
  const hasIcmp = isIcmp(protocol) || values.icmpType || values.icmpCode;

  const replies = group.stateful
    ? 'Replies are allowed back.'
    : 'The group is stateless, so replies need a rule of their own.';
  return (
    <FormPanel
      form={form}
      title={title}
      description={`In ${group.name}, of project ${group.projectName}. A packet must match every part of the rule.`}
      submitLabel="Save rule"
      disabledReason={disabledReason}
      summary={
        <RuleSummary {...reading}>
          {props.isUnderPolicy && reading.plan && (
            <DraftOverrides groupId={group.id} values={values} />
          )}
        </RuleSummary>
      }
    >
      <Segmented
        label="Direction"
        options={DIRECTIONS}
        hint={`Traffic ${values.direction === 'ingress' ? 'to' : 'from'} the group's members. ${replies}`}
        {...form.field('direction')}
      />
      <ProtocolFields {...editing} />
      {Boolean(hasPorts) && (
        <RulePortsField {...editing} defaultName={freeName(group.name, values, choices)} />
      )}
      {Boolean(hasIcmp) && <IcmpFields {...editing} />}
      <RemoteField {...editing} />
      <ExpiryField {...form.field('expiry')} />
      <TextField label="Description" optional {...form.field('description')} />
    </FormPanel>
  );
}
