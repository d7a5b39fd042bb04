import { groupBy } from '../group-by';
import type { Parsed } from '../parsed';
import { remembered } from '../remembered';
import type { Direction } from '../rule';
import { combineEdges, DIFFERENCE, type Edges, edgesOf, intervalsOf } from '../sets/edges';
import { ALL_SERVICES } from '../sets/service-set';
import type { Forbidden } from './check';
import { parseRemotes, parseServices, type Term } from './terms';

export const MODES = ['never', 'only'] as const;
export const ACTIONS = ['warn', 'refuse'] as const;

/** What must never be open, and on which interfaces. */
export interface Statement {
  /** Null for every interface. */
  readonly security_group: string | null;
  readonly direction: Direction;
  readonly remote: readonly string[];
  readonly mode: (typeof MODES)[number];
  readonly services: readonly string[];
}

export interface Guardrail extends Statement {
  readonly name: string;
  /** Null for every project. */
  readonly project_id: string | null;
  readonly action: (typeof ACTIONS)[number];
  /** Groups that have borne the name `security_group`, and stay bound under any other. */
  readonly groupIds: ReadonlySet<string>;
}

const LIST = new Intl.ListFormat('en');

export const forbiddenBy = remembered(
  ({ direction, remote, mode, services }: Statement): Forbidden => {
    const listed = unionOf(parseServices(services.join()));
    return {
      direction,
      addresses: unionOf(parseRemotes(remote.join())),
      services: mode === 'never' ? listed : combineEdges(ALL_SERVICES, listed, DIFFERENCE),
    };
  },
);

/** Whether it binds an interface of this project that is in these groups. */
export function binds(
  { project_id, security_group, groupIds }: Guardrail,
  projectId: string,
  groups: readonly { id: string; name: string | undefined }[],
): boolean {
  if (project_id !== null && project_id !== projectId) return false;
  if (security_group === null) return true;
  return groups.some(({ id, name }) => name === security_group || groupIds.has(id));
}

/** As in "Nothing but TCP 80, 443 from the internet to members of group web". */
export const describeStatement = remembered((statement: Statement): string => {
  const { security_group, direction, remote, mode, services } = statement;
  const what =
    mode === 'never' && services.includes('any')
      ? 'Nothing'
      : `${mode === 'never' ? 'Never' : 'Nothing but'} ${servicesText(services)}`;
  const far = LIST.format(remote.map((each) => (each === 'internet' ? 'the internet' : each)));
  const near = security_group === null ? 'any interface' : `members of group ${security_group}`;
  return direction === 'ingress'
    ? `${what} from ${far} to ${near}`
    : `${what} from ${near} to ${far}`;
});

function servicesText(services: readonly string[]): string {
  const parts = services.map((each) => each.split('/'));
  return LIST.format(
    [...groupBy(parts, ([name = '']) => name)].map(([name, same]) => {
      if (name === 'any') return 'any traffic';
      const label = name === 'protocol' ? name : name.toUpperCase().replace('V6', 'v6');
      const details = same.map(([, detail]) => detail);
      if (details.includes(undefined)) return label;
      return `${label} ${name.startsWith('icmp') ? 'type ' : ''}${details.join(', ')}`;
    }),
  );
}

/** Throws for what cannot be read: taking it as empty would switch the guardrail off. */
function unionOf<P extends number | bigint>(terms: Parsed<Term<Edges<P>>[]>): Edges<P> {
  if (!terms.ok) throw new RangeError(`a stored guardrail is unreadable: ${terms.message}`);
  return edgesOf(terms.value.flatMap(({ set }) => intervalsOf(set)));
}
