'use client';

import { type ReactNode, useMemo, useState } from 'react';

import { ACTIONS, OperatorSentence } from '@/components/coverage/operator-sentence';
import { FormPanel } from '@/components/form/form';
import { useForm } from '@/components/form/use-form';
import { ExpiryField } from '@/components/rules/expiry-field';
import { IcmpFields, ProtocolFields } from '@/components/rules/protocol-fields';
import { RemoteField } from '@/components/rules/remote-field';
import {
  ALIASES,
  describeChoice,
  DIRECTIONS,
  freeName,
  namesOf,
  problemsOf,
} from '@/components/rules/editor-values';
import { RulePortsField } from '@/components/rules/rule-ports-field';
import { EmptyState } from '@/components/ui/empty-state';
import { SelectField, TextField } from '@/components/ui/field';
import { SidePanel } from '@/components/ui/side-panel';
import { counted } from '@/components/ui/text';
import { Segmented } from '@/components/ui/toggles';
import { saveOperatorRuleAction } from '@/lib/panel/actions/operator-policies';
import { sentenceText } from '@/lib/policy/describe-rule';
import { portProtocol } from '@/lib/policy/protocol';
import type { Action, Direction } from '@/lib/policy/rule';
import { BLANK_FORM, type RuleForm } from '@/lib/policy/rule-form/form';
import { readForm } from '@/lib/policy/rule-form/read-form';
import { isIcmp, typedProtocol } from '@/lib/policy/rule-form/read-service';
import type { PolicyRow } from '@/lib/views/operator-policies';
import type { OperatorRuleEditorView } from '@/lib/views/operator-rules';

import { scopeOf } from './policy-form';

const TITLES = { 'new-rule': 'New rule', 'edit-rule': 'Edit rule', 'clone-rule': 'Clone rule' };
const ACTION_OPTIONS = (['deny', 'allow', 'pass'] as const).map((value) => ({
  value,
  label: ACTIONS[value].label,
}));

interface Values extends RuleForm {
  action: Action;
  /** The id of the rule that it goes in front of. Empty for the end. */
  position: string;
}

interface RulePanelProps extends OperatorRuleEditorView {
  panel: keyof typeof TITLES;
  policy: PolicyRow;
  /** Of a new rule. */
  direction: Direction;
}

export function RulePanel({ panel, rule: current, direction, ...rest }: RulePanelProps): ReactNode {
  // If the rule goes while it is open, what was typed stays, and saves as a new one.
  const [opened] = useState(current);
  const rule = current ?? opened;
  if (panel !== 'new-rule' && !rule) {
    return (
      <SidePanel title={TITLES[panel]}>
        {() => (
          <EmptyState title="This rule is not in the policy">
            It may have been changed or deleted.
          </EmptyState>
        )}
      </SidePanel>
    );
  }
  const alike = rest.policy.rules.filter((each) => each.direction === rule?.form.direction);
  const follower = current && alike[alike.findIndex(({ id }) => id === current.id) + 1];
  return (
    <RuleEditor
      {...rest}
      title={panel === 'edit-rule' && !current ? 'Add it as a new rule' : TITLES[panel]}
      editedId={panel === 'edit-rule' ? current?.id : undefined}
      initial={{
        ...(rule?.form ?? { ...BLANK_FORM, direction }),
        action: rule?.action ?? 'deny',
        position: follower?.id ?? '',
      }}
    />
  );
}

interface RuleEditorProps extends Pick<RulePanelProps, 'policy' | 'choices'> {
  title: string;
  initial: Values;
  editedId: string | undefined;
}

function RuleEditor({ title, policy, choices, initial, editedId }: RuleEditorProps): ReactNode {
  const names = useMemo(() => namesOf(choices), [choices]);
  const othersIn = (direction: Direction): PolicyRow['rules'] =>
    policy.rules.filter((rule) => rule.direction === direction && rule.id !== editedId);
  const nextOf = (direction: Direction, position: string): string | null =>
    othersIn(direction).find(({ id }) => id === position)?.id ?? null;

  // A new rule is placed among the rules that were seen, so it too names the revision.
  const form = useForm({
    initial,
    revision: policy.revision_number,
    validate: problemsOf,
    previewed: true,
    previewsUntouched: editedId === undefined,
    submit({ position, ...values }, context, revision) {
      const portGroupName = values.portGroupName.trim() || freeName(policy.name, values, choices);
      const body = { ...values, portGroupName, next: nextOf(values.direction, position) };
      return saveOperatorRuleAction({ id: policy.id, revision }, editedId ?? null, body, context);
    },
    success: 'Rule saved',
    aliases: ALIASES,
    describe(field, value) {
      if (field === 'action') return undefined;
      if (field !== 'position') return describeChoice(field, value, names);
      const next = policy.rules.find(({ id }) => id === value);
      return next
        ? `before ${sentenceText(next.sentence)}`
        : value
          ? 'before a rule that has gone'
          : 'last';
    },
  });

  const { values } = form;
  const reading = readForm(values, { names, rangesOf: (id) => choices.ports[id] ?? [] });
  const editing = { form, reading, choices, names };
  const protocol = typedProtocol(values);
  // A field that holds text stays, whatever the protocol, until the user has dealt with it.
  const hasPorts = portProtocol(protocol ?? null) || values.ports || values.portGroupId;
  const hasIcmp = isIcmp(protocol) || values.icmpType || values.icmpCode;
  const others = othersIn(values.direction);
  const facts = [
    reading.portCount === 0 && 'Matches nothing',
    reading.portCount && counted(reading.portCount, 'port'),
    reading.plan && counted(reading.plan.rules.length, 'rule'),
    reading.plan?.newPortGroup && '1 new port group',
  ];
  const summary = (
    <output aria-label="This rule" className="block rounded-md border bg-sunken px-3 py-2.5">
      <OperatorSentence action={values.action} sentence={reading.sentence} />{' '}
      <span className="mt-1 block min-h-5 text-xs text-faint">
        {facts.filter(Boolean).join(' · ')}
      </span>
    </output>
  );
  return (
    <FormPanel
      form={form}
      title={title}
      description={`In operator policy ${policy.name}. ${scopeOf(policy)}.`}
      submitLabel="Save rule"
      summary={summary}
    >
      <Segmented
        label="Action"
        options={ACTION_OPTIONS}
        hint={ACTIONS[values.action].effect}
        {...form.field('action')}
      />
      <Segmented
        label="Direction"
        options={DIRECTIONS}
        hint={`Connections opened ${values.direction === 'ingress' ? 'to' : 'by'} the interfaces that the policy binds.`}
        {...form.field('direction')}
      />
      <ProtocolFields {...editing} />
      {Boolean(hasPorts) && (
        <RulePortsField {...editing} defaultName={freeName(policy.name, values, choices)} />
      )}
      {Boolean(hasIcmp) && <IcmpFields {...editing} />}
      <RemoteField {...editing} />
      {others.length > 0 && (
        <SelectField
          label="Position"
          options={[
            ...others.map((rule) => ({
              value: rule.id,
              label: `Before: ${sentenceText(rule.sentence)}`,
            })),
            { value: '', label: 'Last' },
          ]}
          {...form.field('position')}
          value={nextOf(values.direction, values.position) ?? ''}
        />
      )}
      <ExpiryField {...form.field('expiry')} />
      <TextField label="Description" optional {...form.field('description')} />
    </FormPanel>
  );
}
