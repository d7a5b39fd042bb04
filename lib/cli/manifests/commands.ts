import { Command } from 'commander';

import type { SourceDocument } from '@/lib/formats/documents';
import { isOperatorPolicyKind, OPERATOR_POLICY_KIND } from '@/lib/formats/operator-policy-manifest';
import { isPortSecurityKind, KIND, readPortSecurities } from '@/lib/formats/port-security';
import { quoted } from '@/lib/policy/parsed';

import { harmless, outputOption, type OutputOptions, print, printWarnings } from '../client/output';
import { applyToCluster, type ClusterApplyOptions, clusterOption } from '../clusters/apply';
import { dryRunOption } from '../clusters/options';
import { documentsOf, type FolderOptions, readManifestFiles } from '../read-files';
import { waitOption } from '../wait';
import type { ShownObject } from './backend';
import { addBackendOptions, type BackendOptions, withBackend } from './choose-backend';
import { deletePolicies, isOperatorPolicyWord, policyNamesIn } from './delete-policies';
import { addSetOptions, fileOption, recursiveOption } from './options';
import { description, listTable, printObjects } from './present';

type Options = BackendOptions & OutputOptions;

const KIND_HELP = 'portsecurity, or portsec; KIND/NAME works too';

export function applyCommand(): Command {
  const summary = 'create or update the objects of manifests: all, or none';
  return addSetOptions(manifestCommand('apply', summary))
    .addOption(fileOption().makeOptionMandatory())
    .addOption(recursiveOption())
    .addOption(clusterOption())
    .addOption(dryRunOption('with --cluster: '))
    .addOption(waitOption().conflicts(['local', 'cluster']))
    .action(async (options: Options & ClusterApplyOptions) => {
      if (options.cluster !== undefined) return applyToCluster(options.cluster, options);
      if (options.dryRun) throw new Error('--dry-run needs --cluster. Otherwise, use diff.');
      const files = await readManifestFiles(options.filename, options);
      const { objects, warnings, confirm } = await withBackend(options, (at) => at.apply(files));
      printChanges(options, objects);
      printWarnings(warnings);
      await confirm?.();
    });
}

export function getCommand(): Command {
  return showCommand('get', 'list objects and their state', listTable);
}

export function describeCommand(): Command {
  return showCommand('describe', "show objects' cookie, flow count, TAP and rules", (objects) =>
    objects.length > 0 ? objects.map(description).join('\n\n') : listTable(objects),
  );
}

export function deleteCommand(): Command {
  return manifestCommand('delete', 'delete objects and exactly their flows: all, or none')
    .argument('[kind]', `operatorpolicy, ${KIND_HELP}`)
    .argument('[names...]')
    .addOption(fileOption())
    .addOption(recursiveOption())
    .action(async (kind: string | undefined, given: string[], options: Options & FileOptions) => {
      const documents = documentsOf(await readManifestFiles(options.filename ?? [], options));
      const policies = policiesAmong(kind, given, documents);
      if (policies.length > 0) {
        await deletePolicies(policies, options);
        const deleted = { kind: OPERATOR_POLICY_KIND, change: 'deleted' };
        return printChanges(
          options,
          policies.map((name) => ({ ...deleted, name })),
        );
      }
      const inFiles = options.filename ? readPortSecurities(documents) : [];
      const names = new Set([
        ...(kind === undefined || isOperatorPolicyWord(kind) ? [] : readNames(kind, given)),
        ...inFiles.map(({ metadata }) => metadata.name),
      ]);
      if (names.size === 0) throw new Error('Say what to delete: portsec NAME, or -f FILE.');
      const warnings = await withBackend(options, (backend) => backend.delete([...names]));
      printChanges(
        options,
        Array.from(names, (name) => ({ name, change: 'deleted' })),
      );
      printWarnings(warnings);
    });
}

export function releaseCommand(): Command {
  return manifestCommand('release', 'let a TAP that is kept shut pass everything, with no guard')
    .argument(
      '<tap>',
      'the port, by its name on the bridge; "get portsec" names those that are shut',
    )
    .action(async (tap: string, options: Options) => {
      await withBackend(options, (backend) => backend.release(tap));
      printChanges(options, [{ kind: 'tap', name: tap, change: 'released' }]);
    });
}

interface FileOptions extends FolderOptions {
  filename?: string[];
}

function manifestCommand(name: string, summary: string): Command {
  return addBackendOptions(new Command(name)).description(summary).addOption(outputOption());
}

function showCommand(
  name: string,
  summary: string,
  asTable: (objects: readonly ShownObject[]) => string,
): Command {
  return manifestCommand(name, summary)
    .argument('<kind>', KIND_HELP)
    .argument('[names...]')
    .action(async (kind: string, given: string[], options: Options) => {
      const names = readNames(kind, given);
      const { objects: all, warnings } = await withBackend(options, (backend) => backend.list());
      const objects = names.length > 0 ? names.flatMap((one) => named(all, one)) : byName(all);
      printObjects(options.output, objects, {
        isSingle: names.length === 1 && objects.length === 1,
        asTable: () => asTable(objects),
      });
      if (names.length === 0) printWarnings(warnings);
    });
}

function readNames(kindAndName: string, names: readonly string[]): string[] {
  const [kind = '', ...name] = kindAndName.split('/');
  if (!isPortSecurityKind(kind)) {
    throw new Error(`${quoted(kind)} is not a kind. Use portsecurity, or portsec.`);
  }
  return name.length > 0 ? [name.join('/'), ...names] : [...names];
}

/** The names of the operator policies to delete. No one call could delete them and other kinds, all or none. */
function policiesAmong(
  kindAndName: string | undefined,
  names: readonly string[],
  documents: readonly SourceDocument[],
): string[] {
  const [kind = '', ...name] = kindAndName?.split('/') ?? [];
  const given = name.length > 0 ? [name.join('/'), ...names] : names;
  const own = documents.filter(({ value }) => isOperatorPolicyKind(Object(value).kind));
  const all = new Set([...(isOperatorPolicyWord(kind) ? given : []), ...policyNamesIn(own)]);
  if (all.size > 0 && (own.length < documents.length || (kind && !isOperatorPolicyWord(kind)))) {
    throw new Error('Delete operator policies apart from other kinds, or with apply --prune.');
  }
  return [...all];
}

function named(objects: readonly ShownObject[], name: string): ShownObject[] {
  const found = objects.filter(({ metadata }) => metadata.name === name);
  if (found.length === 0) throw new Error(`There is no PortSecurity named ${name}.`);
  return found;
}

function byName(objects: readonly ShownObject[]): ShownObject[] {
  return objects.toSorted((a, b) => a.metadata.name.localeCompare(b.metadata.name));
}

function printChanges(
  { output }: OutputOptions,
  changes: readonly { kind?: string; name: string; change: string }[],
): void {
  print(output, changes, () =>
    changes
      .map(({ kind = KIND, name, change }) => harmless(`${kind.toLowerCase()}/${name} ${change}`))
      .join('\n'),
  );
}
