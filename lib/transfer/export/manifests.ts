import {
  API_VERSION,
  NAMED_KIND_LIST,
  NAMED_KINDS,
  type WrittenManifest,
  type WrittenRule,
} from '@/lib/formats/policy-manifests/schema';
import {
  compareTexts,
  pairRules,
  writeLabels,
  writePolicyManifests,
  writePort,
  writeRule,
} from '@/lib/formats/policy-manifests/write';
import type { Read } from '@/lib/model/context';
import { groupBy } from '@/lib/policy/group-by';
import type { Direction } from '@/lib/policy/rule';

import {
  type StoredObject,
  type ProjectObjects,
  loadProjectObjects,
} from '../project-objects/load';
import { exported, referencesIn } from './references';

const apiVersion = API_VERSION;

/** The project's groups and shares as YAML. The same policy always gives the same bytes. */
export async function exportManifests(read: Read): Promise<string> {
  const inProject = await loadProjectObjects(read);
  const shares = await sharesOf(read, inProject, referencesIn(inProject));
  return writePolicyManifests([...groupManifests(inProject), ...shares]);
}

/** Of the project's own groups of every kind, or of those that are chosen. */
export function groupManifests(
  inProject: ProjectObjects,
  isChosen: (object: StoredObject) => boolean = () => true,
): WrittenManifest[] {
  const { objects, contents } = inProject;
  const referenceTo = referencesIn(inProject);
  const metadataOf = ({ id, name, ...labels }: StoredObject) => ({
    name,
    id: referenceTo(id) === id ? id : undefined,
    ...writeLabels(labels),
  });
  const rules = groupBy(inProject.rules, (rule) => `${rule.security_group_id} ${rule.direction}`);
  const rulesOf = (id: string, direction: Direction): WrittenRule[] => {
    const named = (rules.get(`${id} ${direction}`) ?? []).map((rule) => ({
      ...rule,
      port_group_id: rule.port_group_id && referenceTo(rule.port_group_id),
      remote_group_id: rule.remote_group_id && referenceTo(rule.remote_group_id),
      remote_address_group_id:
        rule.remote_address_group_id && referenceTo(rule.remote_address_group_id),
    }));
    return pairRules(named).map(writeRule);
  };

  return [
    ...exported(inProject, objects.port_group.filter(isChosen)).map((group): WrittenManifest => ({
      apiVersion,
      kind: 'PortGroup',
      metadata: metadataOf(group),
      spec: { ports: (contents.ports.get(group.id) ?? []).map(writePort) },
    })),
    ...exported(inProject, objects.address_group.filter(isChosen)).map(
      (group): WrittenManifest => ({
        apiVersion,
        kind: 'AddressGroup',
        metadata: metadataOf(group),
        spec: { addresses: (contents.addresses.get(group.id) ?? []).toSorted(compareTexts) },
      }),
    ),
    ...exported(inProject, objects.security_group.filter(isChosen)).map(
      (group): WrittenManifest => ({
        apiVersion,
        kind: 'SecurityGroup',
        metadata: metadataOf(group),
        spec: {
          stateful: group.stateful ? undefined : false,
          ingress: rulesOf(group.id, 'ingress'),
          egress: rulesOf(group.id, 'egress'),
        },
      }),
    ),
  ];
}

async function sharesOf(
  { db }: Read,
  inProject: ProjectObjects,
  referenceTo: (id: string) => string,
): Promise<WrittenManifest[]> {
  const rows = await db.share.findMany({ where: { project_id: inProject.projectId } });
  const targets = { id: { in: [...new Set(rows.map((row) => row.target_project))] } };
  const projects = await db.project.findMany({ where: targets });
  const names = new Map(projects.map(({ id, name }) => [id, name]));
  const byObject = groupBy(rows, (row) => row.object_id);
  return NAMED_KIND_LIST.flatMap((kind) => {
    const { field, object } = NAMED_KINDS[kind];
    return exported<StoredObject>(inProject, inProject.objects[object]).flatMap(({ id }) =>
      (byObject.get(id) ?? [])
        .map((row) => names.get(row.target_project) ?? row.target_project)
        .sort(compareTexts)
        .map((project): WrittenManifest => ({
          apiVersion,
          kind: 'Share',
          spec: { [field]: referenceTo(id), project },
        })),
    );
  });
}
