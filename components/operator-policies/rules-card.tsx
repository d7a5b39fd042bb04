'use client';

import { Copy, Pencil, Plus, Timer, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';

import { OperatorSentence } from '@/components/coverage/operator-sentence';
import { ConfirmActionDialog } from '@/components/form/confirm-action';
import { RuleUseText } from '@/components/rules/rule-use';
import { Badge } from '@/components/ui/badge';
import { PanelButton } from '@/components/ui/button';
import { Card } from '@/components/ui/card';
import { ActionsMenu, MenuItem, MenuSeparator } from '@/components/ui/menu';
import { useRouter } from '@/components/ui/navigation';
import { RelativeTime } from '@/components/ui/relative-time';
import { type Move, SortableList, withMove } from '@/components/ui/sortable-list';
import { useHref } from '@/components/ui/use-href';
import type { Target } from '@/lib/model/context';
import {
  deleteOperatorRuleAction,
  moveOperatorRuleAction,
} from '@/lib/panel/actions/operator-policies';
import { sentenceText } from '@/lib/policy/describe-rule';
import type { Direction } from '@/lib/policy/rule';
import type { RuleUse } from '@/lib/traffic/use';
import type { OperatorRuleRow } from '@/lib/views/operator-rules';

const DIRECTIONS = {
  ingress: { title: 'Ingress rules', traffic: 'what reaches these interfaces' },
  egress: { title: 'Egress rules', traffic: 'what these interfaces send' },
};

interface RulesCardProps {
  policy: Target;
  direction: Direction;
  rules: readonly OperatorRuleRow[];
  /** By rule. Only operators are told. */
  uses: ReadonlyMap<string, RuleUse> | undefined;
  shadowed: readonly string[];
  denial: string | undefined;
}

/** The rules of one direction, in order. The other direction's have no bearing on them. */
export function RulesCard({
  policy,
  direction,
  rules,
  uses,
  shadowed,
  denial,
}: RulesCardProps): ReactNode {
  const [move, setMove] = useState<Move>();
  const moved = rules.find(({ id }) => id === move?.id);
  const { title, traffic } = DIRECTIONS[direction];
  const add = (
    <PanelButton panel="new-rule" item={direction} size="sm" disabledReason={denial}>
      <Plus /> Add {direction} rule
    </PanelButton>
  );
  return (
    <Card title={title} description="The first that matches decides" actions={add} flush>
      {rules.length === 0 ? (
        <p className="px-4 py-3 text-muted">
          None. Other policies, and then the security groups, decide {traffic}.
        </p>
      ) : (
        <SortableList
          label={title}
          items={rules.map((rule) => ({
            id: rule.id,
            label: `rule: ${sentenceText(rule.sentence)}`,
            content: (
              <Rule
                policy={policy}
                rule={rule}
                uses={uses}
                isShadowed={shadowed.includes(rule.id)}
                isEditable={!denial}
              />
            ),
          }))}
          onMove={denial ? undefined : setMove}
          proposed={move}
        />
      )}
      {move && moved && (
        <ConfirmActionDialog
          title={`Move this rule to position ${move.to + 1}?`}
          details={<Quoted rule={moved} />}
          confirmLabel="Move rule"
          danger={false}
          action={(context) => {
            const next = withMove(rules, move)[move.to + 1]?.id ?? null;
            return moveOperatorRuleAction(policy, move.id, next, context);
          }}
          previewed
          revision={policy.revision}
          success="Rule moved"
          onClose={() => setMove(undefined)}
        />
      )}
    </Card>
  );
}

interface RuleProps {
  policy: Target;
  rule: OperatorRuleRow;
}

function Rule({
  policy,
  rule,
  uses,
  isShadowed,
  isEditable,
}: RuleProps &
  Pick<RulesCardProps, 'uses'> &
  Record<'isShadowed' | 'isEditable', boolean>): ReactNode {
  const { description, expires_at, hasNoPorts } = rule;
  return (
    <>
      <div className="min-w-0 grow space-y-0.5 leading-6">
        {/* A project may know another's port group by this rule, and still not open its page. */}
        <OperatorSentence {...rule} linked={isEditable} />
        {description && <p className="text-xs wrap-anywhere text-faint">{description}</p>}
        {expires_at && (
          <p>
            <Badge tone="info">
              <Timer /> Expires <RelativeTime date={expires_at} />
            </Badge>
          </p>
        )}
        {isShadowed && (
          <p className="text-xs text-faint">
            <Badge tone="warn">Never reached</Badge> Earlier rules match all that it does.
          </p>
        )}
        {hasNoPorts && (
          <p className="text-xs text-faint">
            <Badge tone="warn">Matches nothing</Badge> Its port group is empty.
          </p>
        )}
      </div>
      {/* What a pass matches is counted for the security group's rule that admits it. */}
      {uses && rule.action !== 'pass' && (
        <div className="pt-1 text-right text-xs whitespace-nowrap text-faint max-md:hidden">
          <RuleUseText use={uses.get(rule.id)} />
        </div>
      )}
      {isEditable && <RuleActions policy={policy} rule={rule} />}
    </>
  );
}

function RuleActions({ policy, rule }: RuleProps): ReactNode {
  const router = useRouter();
  const hrefWith = useHref();
  const [isDeleting, setDeleting] = useState(false);
  const text = sentenceText(rule.sentence);
  const clone = (): void =>
    router.push(hrefWith({ panel: 'clone-rule', item: rule.id }), { scroll: false });
  return (
    <div className="-my-1 flex">
      <PanelButton
        panel="edit-rule"
        item={rule.id}
        variant="ghost"
        size="icon"
        aria-label={`Edit rule: ${text}`}
      >
        <Pencil />
      </PanelButton>
      <ActionsMenu label={`More for rule: ${text}`}>
        <MenuItem onSelect={clone}>
          <Copy /> Clone
        </MenuItem>
        <MenuSeparator />
        <MenuItem danger onSelect={() => setDeleting(true)}>
          <Trash2 /> Delete
        </MenuItem>
      </ActionsMenu>
      {isDeleting && (
        <ConfirmActionDialog
          title="Delete this rule?"
          description="Later operator rules, and then the security groups, will decide its traffic."
          details={<Quoted rule={rule} />}
          confirmLabel="Delete rule"
          action={(context) => deleteOperatorRuleAction(policy, rule.id, context)}
          previewed
          revision={policy.revision}
          success="Rule deleted"
          onClose={() => setDeleting(false)}
        />
      )}
    </div>
  );
}

function Quoted({ rule }: { rule: OperatorRuleRow }): ReactNode {
  return (
    <p className="rounded-md border bg-sunken px-3 py-2">
      <OperatorSentence {...rule} />
    </p>
  );
}
