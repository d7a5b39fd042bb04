import type { Scope } from '@/lib/analysis/findings/inventory';
import { type FindingOutput, toFindingOutput } from '@/lib/analysis/findings/output';
import { presentFinding, type ShownFinding } from '@/lib/analysis/findings/present';
import { type FindingsInput, listFindings, loadFindingsInput } from '@/lib/analysis/findings/read';
import type { Read } from '@/lib/model/context';
import { type Analysis, defer, type Deferred, sizeOf } from '@/lib/model/deferred';
import {
  firstParam,
  loadTablePage,
  parseTableQuery,
  type SearchParams,
  type TablePage,
} from '@/lib/model/table-query';
import { FINDING_KINDS } from '@/lib/policy/findings/kinds';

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

export function viewFindings(read: Read, params: SearchParams): Promise<Deferred<FindingsView>> {
  return deferred(findingsPage, read, {}, params);
}

/** The most urgent, of one security group or of all that the viewer owns. */
export function viewFirstFindings(read: Read, groupId?: string): Promise<Deferred<FirstFindings>> {
  return deferred(firstFindings, read, { groupId }, {});
}

/** Every one, with all its rules. */
export function viewAllFindings(
  read: Read,
  scope: Scope,
  kind?: string,
): Promise<Deferred<FindingOutput[]>> {
  return deferred(findingList, read, scope, { kind });
}

type Input = FindingsInput & { params: SearchParams };

async function deferred<Result>(
  analysis: Analysis<Input, Result>,
  read: Read,
  scope: Scope,
  params: SearchParams,
): Promise<Deferred<Result>> {
  const input = await loadFindingsInput(read, scope);
  const {
    inventories: [any],
    guarded,
  } = input;
  // The inventories share their rules and addresses.
  const own = any ? sizeOf({ rules: [...any.rulesById.values()], addresses: any.addresses }) : 0;
  return defer(
    analysis,
    { ...input, params },
    own + (guarded ? sizeOf(guarded) + guarded.bound.length : 0),
  );
}

export const findingsPage: Analysis<Input, FindingsView> = { name: 'findingsPage', run: pageOf };

export const firstFindings: Analysis<Input, FirstFindings> = {
  name: 'firstFindings',
  run(input) {
    const all = listFindings(input);
    return {
      total: all.length,
      first: all.slice(0, FIRST_FEW).map((finding) => presentFinding(input, finding, RULES_LISTED)),
    };
  },
};

export const findingList: Analysis<Input, FindingOutput[]> = {
  name: 'findingList',
  run: (input) =>
    listFindings(input)
      .filter(({ kind }) => (input.params.kind ?? kind) === kind)
      .map((finding) => toFindingOutput(presentFinding(input, finding))),
};

async function pageOf({ params, ...input }: Input): Promise<FindingsView> {
  const all = listFindings(input);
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
          .map((finding) => presentFinding(input, finding, RULES_LISTED)),
    ),
  };
}
