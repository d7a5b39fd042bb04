import type { Impact, ImpactCase } from '@/lib/model/schemas/impact';
import type { Replay } from '@/lib/model/schemas/traffic';
import { harmless } from './client';

/** What a change opens and closes, and where, a sentence to a line. */
export function impactLines({ cases, elsewhere, warnings, traffic }: Impact): string[] {
  const spansProjects = new Set(cases.map(({ project }) => project.id)).size > 1;
  const lines = cases.flatMap((each) => [
    headingOf(each, spansProjects),
    ...each.effects.map(({ effect, text }) => `  ${effect === 'opens' ? '+' : '-'} ${text}`),
    ...(each.more_effects
      ? [
          `  and ${each.more_effects.opens} more that open, ${each.more_effects.closes} more that close`,
        ]
      : []),
    ...each.notes.map((note) => `  ~ ${note}`),
  ]);
  if (elsewhere.interfaces > 0) {
    lines.push(`It may also affect other projects, on ${interfacesText(elsewhere.interfaces)}.`);
  }
  if (traffic) lines.push(...replayLines(traffic));
  return [...lines, ...warnings.map(({ message }) => `Warning: ${message}`)].map(harmless);
}

function replayLines(traffic: Replay): string[] {
  const section = (heading: string, listed: Replay['breaks'], count: number): string[] =>
    count === 0
      ? []
      : [
          heading,
          ...listed.map(({ text }) => `  ${text}`),
          ...(count > listed.length ? [`  and ${count - listed.length} more`] : []),
        ];
  return [
    ...section('Recorded traffic that it breaks:', traffic.breaks, traffic.break_count),
    ...section(
      'Dropped traffic that it lets through:',
      traffic.lets_through,
      traffic.let_through_count,
    ),
    ...traffic.caveats,
  ];
}

function headingOf(
  { project, groups, interfaces, interface_count: count }: ImpactCase,
  spansProjects: boolean,
): string {
  const names = (objects: ImpactCase['groups']): string =>
    objects.map(({ id, name }) => name || id).join(', ');
  if (count === 0) return `For future members of ${names(groups)}:`;
  const more = count > interfaces.length ? ', …' : '';
  const where = spansProjects ? ` in project ${names([project])}` : '';
  const through = groups.length > 0 ? `, through ${names(groups)}` : '';
  return `On ${interfacesText(count)}${where} (${names(interfaces)}${more})${through}:`;
}

function interfacesText(count: number): string {
  return `${count} ${count === 1 ? 'interface' : 'interfaces'}`;
}
