import { readEnds } from '@/lib/explain/ends';
import { explain, type Explanation } from '@/lib/explain/explain';
import { authorize, ownedBy } from '@/lib/model/access';
import type { Read } from '@/lib/model/context';
import { isServiceError } from '@/lib/model/errors';
import { firstParam, type SearchParams } from '@/lib/model/table-query';
import { groupBy } from '@/lib/policy/group-by';
import { parsePrefix } from '@/lib/policy/prefix';
import { resolveReference } from '@/lib/resources/common/references';

import { WITH_PROJECT } from './summary';

const FIELDS = ['from', 'to', 'protocol', 'port', 'icmp_type', 'icmp_code', 'ethertype'] as const;
const CHOICES_OFFERED = 500;

/** The question as it stands in the page's address. */
export type ExplainForm = Record<(typeof FIELDS)[number], string>;

export interface EndChoice {
  id: string;
  /** What to type for it. */
  reference: string;
  addresses: string;
}

export interface ExplainView {
  form: ExplainForm;
  choices: EndChoice[];
  errors: Partial<ExplainForm>;
  explanation?: Explanation;
}

export async function viewExplain(read: Read, params: SearchParams): Promise<ExplainView> {
  authorize(read, 'policy:read');
  const choices = await endChoices(read);
  const typed = Object.fromEntries(
    FIELDS.map((name) => [name, firstParam(params, name) ?? '']),
  ) as ExplainForm;
  const readable = (end: string): string => choices.find(({ id }) => id === end)?.reference ?? end;
  const form = {
    ...typed,
    from: readable(typed.from),
    to: readable(typed.to),
    protocol: typed.protocol || 'tcp',
  };
  // A link from an interface's page fills in one end, and asks nothing yet.
  if (params.protocol === undefined) return { form, choices, errors: {} };

  let addressField = 'to';
  try {
    const { from, to, ethertype, ...service } = typed;
    const ends = await readEnds({ from, to }, (reference, end) =>
      resolveReference(read, 'interface', reference, end),
    );
    if (ends.direction === 'ingress') addressField = 'from';
    const explanation = await explain(read, { ...ends, ...service, ethertype: ethertype || null });
    return { form, choices, errors: {}, explanation };
  } catch (error) {
    if (!isServiceError(error) || !error.details.fields) throw error;
    const errors = error.details.fields.map(({ field, message }) => [
      Object.hasOwn(form, field) ? field : addressField,
      message,
    ]);
    return { form, choices, errors: Object.fromEntries(errors) };
  }
}

async function endChoices({ db, actor }: Read): Promise<EndChoice[]> {
  const rows = await db.interface.findMany({
    where: ownedBy(actor),
    include: { ...WITH_PROJECT, fixed_ips: { orderBy: { position: 'asc' } } },
    orderBy: [{ name: 'asc' }, { id: 'asc' }],
    take: CHOICES_OFFERED,
  });
  // Namesakes of the last one may lie beyond the limit.
  const cutOff = rows[CHOICES_OFFERED - 1]?.name;
  const namesakes = groupBy(rows, ({ project_id, name }) => `${project_id}/${name}`);
  return rows.map(({ id, name, project_id, project, fixed_ips }) => {
    const isUnique = name !== cutOff && namesakes.get(`${project_id}/${name}`)?.length === 1;
    const isPlain =
      name !== '' && name === name.trim() && !name.includes('/') && !parsePrefix(name);
    const named = project_id === actor.projectId ? name : `${project.name}/${name}`;
    const addresses = fixed_ips.map(({ ip_address }) => ip_address).join(', ');
    return { id, reference: isUnique && isPlain ? named : id, addresses };
  });
}
