import { FINDING_KINDS } from '@/lib/policy/findings/kinds';

import type { Read } from '../context';
import { presentFinding, type ShownFinding } from '../findings/present';
import { listFindings } from '../findings/read';
import {
  firstParam,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from './table-query';

export interface FindingsView {
  total: number;
  kinds: { name: string; label: string; count: number }[];
  /** Undefined for all of them. */
  kind: string | undefined;
  page: TablePage<ShownFinding>;
}

export interface FirstFindings {
  total: number;
  first: ShownFinding[];
}

const FIRST_FEW = 5;
const RULES_LISTED = 4;

export async function viewFindings(read: Read, params: SearchParams): Promise<FindingsView> {
  const all = await listFindings(read);
  const kind = FINDING_KINDS.find(({ name }) => name === firstParam(params, 'kind'))?.name;
  const chosen = all.filter((finding) => kind === undefined || finding.kind === kind);
  return {
    total: all.length,
    kind,
    kinds: FINDING_KINDS.map(({ name, label }) => ({
      name,
      label,
      count: all.filter((finding) => finding.kind === name).length,
    })),
    page: await loadTablePage(
      parseTableQuery(params, ['severity']),
      chosen.length,
      ({ skip, take }) =>
        chosen
          .slice(skip, skip + take)
          .map((finding) => presentFinding(read, finding, RULES_LISTED)),
    ),
  };
}

/** The most urgent, of one security group or of all that the viewer owns. */
export async function viewFirstFindings(read: Read, groupId?: string): Promise<FirstFindings> {
  const all = await listFindings(read, { groupId });
  return {
    total: all.length,
    first: all.slice(0, FIRST_FEW).map((finding) => presentFinding(read, finding, RULES_LISTED)),
  };
}
