import { clsx } from 'clsx';
import { Equal, Info, Minus, Plus } from 'lucide-react';
import type { ReactNode } from 'react';

import { counted, nameOf } from '@/components/ui/text';
import type { Impact, ImpactCase, ImpactEffect } from '@/lib/model/schemas/impact';
import { groupBy } from '@/lib/policy/group-by';

const CASES_SHOWN = 6;
const PROJECTS_FOLDED = 50;
const EFFECTS_SHOWN = 8;

interface ImpactSummaryProps {
  impact: Pick<Impact, 'effective' | 'cases' | 'elsewhere'>;
  /** Cases in any other project name it, as all do where there are several. */
  projectId: string;
}

/** What a change opens and closes, from where, and on which interfaces. */
export function ImpactSummary({ impact, projectId }: ImpactSummaryProps): ReactNode {
  const { cases, elsewhere } = impact;
  if (cases.length === 0 && elsewhere.interfaces === 0) {
    return <NoChange />;
  }
  const isOverridden = !impact.effective && cases.every((each) => each.interface_count > 0);
  const byProject = (some: readonly ImpactCase[]): [ImpactCase, ...ImpactCase[]][] => [
    ...groupBy(some, ({ project }) => project.id).values(),
  ];
  const rest = byProject(cases.slice(CASES_SHOWN));
  const restCount = interfacesIn(rest.slice(PROJECTS_FOLDED).flat());
  const isSpread = new Set(cases.map(({ project }) => project.id)).size > 1;
  return (
    <div className="space-y-2.5">
      {isOverridden && <NoChange />}
      {byProject(cases.slice(0, CASES_SHOWN))
        .flat()
        .map((each, index) => (
          <Case key={index} {...each} namesProject={isSpread || each.project.id !== projectId} />
        ))}
      {rest.slice(0, PROJECTS_FOLDED).map((its) => (
        <Folded key={its[0].project.id} cases={its} namesProject={isSpread} />
      ))}
      {restCount > 0 && (
        <p className="text-muted">And changes on {counted(restCount, 'more interface')}.</p>
      )}
      {elsewhere.interfaces > 0 && (
        <p className="text-muted">
          {cases.length > 0 ? 'It may also change' : 'It may change'} what{' '}
          <span className="font-medium text-ink">
            {counted(elsewhere.interfaces, 'interface')} in{' '}
            {counted(elsewhere.projects, 'other project')}
          </span>{' '}
          can send or receive.
        </p>
      )}
    </div>
  );
}

function interfacesIn(cases: readonly ImpactCase[]): number {
  return cases.reduce((count, each) => count + each.interface_count, 0);
}

/** More cases of one project. */
function Folded({
  cases,
  namesProject,
}: {
  cases: [ImpactCase, ...ImpactCase[]];
  namesProject: boolean;
}): ReactNode {
  const count = interfacesIn(cases);
  const unlisted = interfacesIn(cases.slice(CASES_SHOWN));
  return (
    <details>
      <summary className="cursor-pointer rounded-xs wrap-anywhere text-muted">
        And changes {count > 0 ? `on ${counted(count, 'more interface')}` : 'for future members'}
        {namesProject && ` in project ${nameOf(cases[0].project)}`}.
      </summary>
      <div className="mt-2 space-y-2.5">
        {cases.slice(0, CASES_SHOWN).map((each, index) => (
          <Case key={index} {...each} namesProject={false} />
        ))}
        {unlisted > 0 && <p className="text-muted">And on {unlisted} more.</p>}
      </div>
    </details>
  );
}

function NoChange(): ReactNode {
  return (
    <p className="flex gap-2 text-muted">
      <Equal className="mt-[3px] text-faint" />
      <span>
        <span className="font-medium text-ink">No effective change.</span> Every interface admits
        the same traffic before and after.
      </span>
    </p>
  );
}

function Case({ namesProject, ...each }: ImpactCase & { namesProject: boolean }): ReactNode {
  const { opens, closes } = each.more_effects ?? { opens: 0, closes: 0 };
  const unlisted =
    opens +
    closes +
    [each.effects, each.notes].flatMap<unknown>((lines) => lines.slice(EFFECTS_SHOWN)).length;
  return (
    <div>
      <ul className="space-y-0.5">
        {each.effects.slice(0, EFFECTS_SHOWN).map((effect) => (
          <EffectLine key={effect.text} {...effect} />
        ))}
        {each.notes.slice(0, EFFECTS_SHOWN).map((note) => (
          <li key={note} className="flex gap-2">
            <Info className="mt-[3px] text-muted" />
            <span className="line-clamp-3 min-w-0 wrap-anywhere">{note}</span>
          </li>
        ))}
        {unlisted > 0 && <li className="pl-5.5 text-muted">and {unlisted} more</li>}
      </ul>
      <p className="mt-0.5 pl-5.5 text-xs wrap-anywhere text-muted">
        {namesProject && `In project ${nameOf(each.project)}. `}
        {whereText(each)}
      </p>
    </div>
  );
}

function EffectLine({ effect, text }: ImpactEffect): ReactNode {
  const Icon = effect === 'opens' ? Plus : Minus;
  const color = effect === 'opens' ? 'text-opens' : 'text-closes';
  const [verb, ...rest] = text.split(' ');
  return (
    <li className="flex gap-2">
      <Icon className={clsx('mt-[3px]', color)} />
      <span className="line-clamp-3 min-w-0 wrap-anywhere">
        <span className={clsx('font-medium', color)}>{verb}</span> {rest.join(' ')}
      </span>
    </li>
  );
}

function whereText({ interface_count: count, interfaces, groups }: ImpactCase): string {
  if (count === 0) {
    return `On no interface yet: this is what a member of ${groups.map(nameOf).join(', ')} will get.`;
  }
  const more = count > interfaces.length ? ` and ${count - interfaces.length} more` : '';
  return `On ${counted(count, 'interface')}: ${interfaces.map(nameOf).join(', ')}${more}`;
}
