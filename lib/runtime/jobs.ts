import type { Actor } from '@/lib/auth/permissions';
import { readPolicySheet } from '@/lib/formats/import/policy-sheet';
import type { Target, Write } from '@/lib/model/context';
import type { AddressGroup } from '@/lib/model/schemas/address-groups';
import type { Impact } from '@/lib/model/schemas/impact';
import type { Applied } from '@/lib/model/schemas/manifests';
import { replaceAddresses } from '@/lib/resources/address-groups/write';
import { applyToCluster } from '@/lib/resources/clusters/apply';
import type { ApplyReport } from '@/lib/resources/clusters/schema';
import { runPolicyImport } from '@/lib/transfer/import/policy';
import type { PolicyImportOptions } from '@/lib/transfer/import/policy-schema';
import { type OnProgress, readPlan, refusingFaults, runImport } from '@/lib/transfer/import/run';
import type { ImportOptions } from '@/lib/transfer/import/schema';
import { applyManifests } from '@/lib/transfer/manifests/apply';
import { diffManifests } from '@/lib/transfer/manifests/diff';

import {
  isLargeApply,
  isLargeFile,
  isLargeImport,
  isLargeReplacement,
  isLargeText,
  type JobContext,
} from './job-size';

/** A use case that may compute for seconds. Its input and result are plain data, to cross threads. */
export interface Job<Input, Result> {
  /** Must itself be quick. */
  isLarge(context: JobContext, input: Input): Promise<boolean> | boolean;
  run(context: JobContext, input: Input): Promise<Result>;
}

const job = <Input, Result>(definition: Job<Input, Result>): Job<Input, Result> => definition;

const TABLE = {
  import: job({
    isLarge: isLargeImport,
    run: (
      { store, actor, limits, onProgress },
      { content, options }: { content: Uint8Array; options: ImportOptions },
    ) => runImport(store, actor, readPlan(content, limits, options.group), options, onProgress),
  }),
  importPolicy: job({
    isLarge: (_, { content }: { content: Uint8Array; options: PolicyImportOptions }) =>
      isLargeFile(content),
    run({ store, actor, limits }, { content, options }) {
      const plan = refusingFaults(() => readPolicySheet(content, limits, options.group));
      return runPolicyImport(store, actor, plan, options);
    },
  }),
  apply: job({
    isLarge: isLargeApply,
    async run({ store, actor }, input): Promise<{ applied: Applied[]; warnings: string[] }> {
      const warnings: string[] = [];
      const applied = await store.write(actor, (write) => applyManifests(write, input), {
        onBreaches: (messages) => warnings.push(...messages),
      });
      return { applied, warnings };
    },
  }),
  diff: job({
    isLarge: isLargeApply,
    run: ({ store, actor }, input) => diffManifests(store, actor, input),
  }),
  replaceAddresses: job({
    isLarge: isLargeReplacement,
    async run(
      { store, actor },
      { target, input, isPreview },
    ): Promise<{ address_group: AddressGroup } | { impact: Impact }> {
      const work = (write: Write): Promise<AddressGroup> => replaceAddresses(write, target, input);
      if (isPreview) return { impact: (await store.preview(actor, work)).impact };
      return { address_group: await store.write(actor, work) };
    },
  }),
  applyToCluster: job({
    isLarge: (_, { input }: { target: Target; input: unknown; isPreview: boolean }) =>
      isLargeText(input),
    async run(
      { store, actor },
      { target, input, isPreview },
    ): Promise<ApplyReport & { impact?: Impact }> {
      if (!isPreview) return store.write(actor, (write) => applyToCluster(write, target, input));
      const reports: ApplyReport[] = [];
      const { impact } = await store.preview(actor, async (write) =>
        reports.push(await applyToCluster(write, target, input)),
      );
      return { ...(reports.at(-1) as ApplyReport), impact };
    },
  }),
};

type Results = { [Name in JobName]: Awaited<ReturnType<(typeof TABLE)[Name]['run']>> };

export type JobName = keyof typeof TABLE;
export type JobInput<Name extends JobName> = Parameters<(typeof TABLE)[Name]['run']>[1];
export type JobResult<Name extends JobName> = Results[Name];

export const JOBS: { [Name in JobName]: Job<JobInput<Name>, JobResult<Name>> } = TABLE;

/** Runs a job where it holds up no other request. */
export type RunJob = <Name extends JobName>(
  name: Name,
  actor: Actor,
  input: JobInput<Name>,
  onProgress?: OnProgress,
) => Promise<JobResult<Name>>;
