import type { FieldPath, SourceDocument } from '@/lib/formats/documents';
import { type DeclaredObject, refuseAt } from '@/lib/formats/policy-manifests/read';
import { NAMED_KINDS, type NamedKind } from '@/lib/formats/policy-manifests/schema';
import type { Applied } from '@/lib/model/schemas/manifests';
import { listBriefly } from '@/lib/model/validate';
import { groupBy } from '@/lib/policy/group-by';
import { quoted } from '@/lib/policy/parsed';
import { DEFAULT_GROUP_NAME } from '@/lib/resources/security-groups/default-group';

import { Directory } from '../project-objects/directory';
import { type StoredObject, type ProjectObjects, isEditable } from '../project-objects/load';

export interface Match<Declared extends DeclaredObject = DeclaredObject> {
  declared: Declared;
  /** Absent when it is to be created. */
  held: StoredObject | undefined;
  /** Of a new object, known once it is created. */
  id: string;
  result: 'created' | 'configured' | 'unchanged';
  /** What differs, a sentence each. */
  details: string[];
}

/** An object that the manifests hold, once it is applied. */
export type Kept = Applied & { id: string };

/** Ties the manifests of one kind to the project's objects, and resolves references to that kind. */
export class KindIndex<Kind extends NamedKind> {
  readonly matches: Match<DeclaredObject & { kind: Kind }>[];
  /** What the set created before, and no longer holds. Empty unless it is being pruned. */
  readonly gone: StoredObject[];
  private readonly directory: Directory<StoredObject>;
  private readonly byLabel: Map<string | undefined, Match[]>;
  private readonly byName: Map<string, Match[]>;
  private readonly noun: string;

  constructor(
    readonly kind: Kind,
    all: readonly DeclaredObject[],
    private readonly inProject: ProjectObjects,
    prunedSet: string | undefined,
  ) {
    const objects: StoredObject[] = inProject.objects[NAMED_KINDS[kind].object];
    this.noun = NAMED_KINDS[kind].object.replace('_', ' ');
    this.directory = new Directory(inProject, objects);
    const own = objects.filter(({ project_id }) => project_id === inProject.projectId);
    const declared = all.filter(
      (each): each is DeclaredObject & { kind: Kind } => each.kind === kind,
    );
    this.matches = this.matchAll(declared, own);
    this.byLabel = groupBy(this.matches, (match) => match.declared.metadata.id);
    this.byName = groupBy(this.matches, (match) => match.declared.metadata.name);

    const kept = new Set(this.matches.map(({ held }) => held));
    const isOfSet = ({ id }: StoredObject): boolean =>
      inProject.origins.get(id)?.set_name === prunedSet;
    this.gone = prunedSet ? own.filter((object) => isOfSet(object) && !kept.has(object)) : [];
  }

  has(reference: string): boolean {
    const isInFiles = this.byLabel.has(reference) || this.byName.has(reference);
    return isInFiles || this.directory.find(reference).length > 0;
  }

  /** The manifests come first, and then what the project has or has been given. */
  resolve(reference: string, source: SourceDocument, path: FieldPath): string {
    const inFiles = this.byLabel.get(reference) ?? this.byName.get(reference);
    const [found, other] = inFiles ?? this.directory.find(reference);
    const named = `${this.noun} ${quoted(reference)}`;
    if (!found) refuseAt(source, path, `${named} is neither in the manifests nor in the project`);
    if (other) refuseAt(source, path, `${named} is ambiguous; use its id`);
    if (!inFiles && this.gone.some(({ id }) => id === found.id)) {
      refuseAt(source, path, `${named} is no longer in the manifests, and would be pruned`);
    }
    return found.id;
  }

  private matchAll(
    declared: readonly (DeclaredObject & { kind: Kind })[],
    own: readonly StoredObject[],
  ): Match<DeclaredObject & { kind: Kind }>[] {
    const directory = new Directory(this.inProject, own);
    const foundById = declared.map(({ metadata }) => directory.withId(metadata.id ?? ''));
    const claimed = new Set(foundById);
    const unclaimed = own.filter((object) => !claimed.has(object));
    const byName = groupBy(unclaimed, ({ name }) => name);
    const seen = new Map<unknown, SourceDocument>();

    return declared.map((each, index) => {
      const { source, metadata } = each;
      const refuse = (message: string): never => refuseAt(source, ['metadata', 'name'], message);
      const isDefault =
        this.kind === 'SecurityGroup' && metadata.name.toLowerCase() === DEFAULT_GROUP_NAME;
      const namesakes = metadata.id && !isDefault ? [] : (byName.get(metadata.name) ?? []);
      const held = foundById[index] ?? namesakes[0];
      if (!foundById[index] && namesakes.length > 1) {
        const ids = listBriefly(namesakes.map(({ id }) => id).sort());
        refuse(`several ${this.noun}s have this name; add one of these as metadata.id: ${ids}`);
      }
      if (isDefault && !held) refuse(`is kept for the project's own group ${DEFAULT_GROUP_NAME}`);
      if (held && !isEditable(this.inProject, held)) refuse('is managed by a cluster');

      const identity = held ?? (metadata.id ? `id ${metadata.id}` : `name ${metadata.name}`);
      const earlier = seen.get(identity);
      if (earlier) refuse(`is given twice; see ${earlier.file}:${earlier.lineOf(['metadata'])}`);
      seen.set(identity, source);
      const id = held?.id ?? crypto.randomUUID();
      return { declared: each, held, id, result: held ? 'unchanged' : 'created', details: [] };
    });
  }
}

export type Indexes = { [Kind in NamedKind]: KindIndex<Kind> };

export function noteChange(match: Match, detail: string): void {
  match.details.push(detail);
  if (match.held) match.result = 'configured';
}
