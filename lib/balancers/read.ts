import { z } from 'zod';

import { checkDocument, type Problem, type SourceDocument } from '@/lib/formats/documents';

import { ALB_ANNOTATIONS } from './annotation-names';
import {
  ALB_GROUP,
  type Classes,
  classify,
  doubtMissingClass,
  indexClasses,
  type Verdict,
  withParams,
} from './classes';
import { CLUSTER_SCHEMAS } from './cluster-kinds';
import type { Notice } from './fault';
import { keyOf, type Manifest, SCHEMAS, SERVICE_LABEL } from './kinds';
import { withoutStrayFields } from './stray-fields';
import { unenforcedIn } from './unenforced';

export interface Ignored {
  /** Such as `Deployment shop/web`. */
  manifest: string;
  reason: string;
  /** It is an Ingress that asks for a class of ours, and may not have it. */
  isBarred?: boolean;
  document?: SourceDocument;
}

export interface ReadManifests {
  manifests: { manifest: Manifest; document: SourceDocument }[];
  ignored: Ignored[];
  notices: Notice[];
  problems: Problem[];
  /** Those in the documents, over those that were stored. */
  classes: Classes;
}

export const BEING_DELETED = 'it is being deleted';

const text = z.string().optional().catch(undefined);
const notes = z.record(z.string(), z.unknown()).catch({});

/** Enough to tell whether a document is ours. One that is not may be as odd as it likes. */
const header = z.object({
  apiVersion: text,
  // Ignoring a mistyped kind would let pruning remove its balancer.
  kind: z.string().superRefine((kind, context) => {
    const letters = kind
      .normalize('NFKC')
      .replace(/[^a-z]/gi, '')
      .toLowerCase();
    const meant = Object.keys(SCHEMAS).find((known) => known.toLowerCase() === letters);
    if (meant && meant !== kind) context.addIssue(`did you mean ${meant}?`);
  }),
  metadata: z
    .object({
      name: text,
      namespace: text,
      uid: text,
      deletionTimestamp: text,
      labels: notes,
      annotations: notes,
    })
    .catch({ labels: {}, annotations: {} }),
  spec: notes,
  addressType: text,
});

type Header = z.output<typeof header>;

/** The controller puts one of these on each binding that it derives from an Ingress or Service. */
const GENERATED = /^(ingress|service)\.k8s\.aws\/stack/;

/** Others have kinds of the same names, such as Knative's Service. The core group is ''. */
const API_GROUPS: Partial<Record<string, string>> = {
  Service: '',
  Namespace: '',
  Node: '',
  IngressClassParams: ALB_GROUP,
};

const RESTRICTING = new Set(['Ingress', 'Service', 'IngressClass', 'IngressClassParams']);

/** `stored` are the classes, parameters and namespaces of earlier applies. */
export function readManifests(
  documents: readonly SourceDocument[],
  stored: readonly Manifest[] = [],
): ReadManifests {
  const classes = indexClasses([...stored, ...documents.flatMap(clusterScopedIn)]);
  const result: ReadManifests = { manifests: [], ignored: [], notices: [], problems: [], classes };
  const seen = new Set<string>();
  const undecided: Problem[] = [];
  for (const document of documents) {
    const head = checkDocument(header, document);
    if (!head.ok) {
      result.problems.push(...head.problems);
      continue;
    }
    const label = labelOf(head.value);
    const verdict = verdictOn(head.value, classes);
    const problemAt = (field: string, message: string, ...path: string[]): Problem => ({
      file: document.file,
      line: document.lineOf(path),
      field,
      message,
    });
    if (verdict.is === 'unknown') {
      undecided.push(
        problemAt(`${label}: spec.ingressClassName`, verdict.reason, 'spec', 'ingressClassName'),
      );
      continue;
    }
    if (verdict.is !== 'ours') {
      result.ignored.push({
        manifest: label,
        reason: verdict.reason,
        isBarred: verdict.is === 'barred',
        document,
      });
      continue;
    }
    const checked = checkDocument(schemaOf(head.value.kind), document);
    if (!checked.ok) {
      result.problems.push(
        ...checked.problems.map((each) => ({ ...each, field: `${label}: ${each.field}` })),
      );
    } else if (seen.size === seen.add(keyOf(checked.value)).size) {
      result.problems.push(problemAt(label, 'is given twice', 'metadata', 'name'));
    } else {
      const { value } = checked;
      const manifest = value.kind === 'Ingress' ? withParams(value, verdict.params) : value;
      result.manifests.push({ manifest, document });
      result.notices.push(...unenforcedIn(classes, manifest, head.value));
    }
  }
  // A class with a fault of its own only seems to be missing.
  return result.problems.length > 0 ? result : { ...result, problems: undecided };
}

/** A class may stand after its Ingresses, so these are read first. Their faults are told later. */
function clusterScopedIn(document: SourceDocument): Manifest[] {
  const { kind } = Object(document.value) as { kind?: unknown };
  if (typeof kind !== 'string' || !Object.hasOwn(CLUSTER_SCHEMAS, kind)) return [];
  const head = header.safeParse(document.value).data;
  const manifest = head && !reasonToIgnore(head) && schemaOf(kind).safeParse(document.value).data;
  return manifest ? [manifest] : [];
}

function labelOf({ kind, metadata: { name = '', namespace = 'default' } }: Header): string {
  const prefix = Object.hasOwn(CLUSTER_SCHEMAS, kind) ? '' : `${namespace}/`;
  return `${kind} ${prefix}${name}`.slice(0, 600);
}

function schemaOf(kind: string): z.ZodType<Manifest> {
  const schema: z.ZodType<Manifest> = SCHEMAS[kind as Manifest['kind']];
  return RESTRICTING.has(kind) ? withoutStrayFields.pipe(schema) : schema;
}

function verdictOn(head: Header, classes: Classes): Verdict {
  const { kind, metadata, spec } = head;
  const reason = reasonToIgnore(head);
  if (reason) return { is: 'foreign', reason };
  if (kind !== 'Ingress') return { is: 'ours' };
  const choice = {
    namespace: metadata.namespace ?? 'default',
    annotation: metadata.annotations[ALB_ANNOTATIONS.class],
    className: spec.ingressClassName,
  };
  const verdict = classify(classes, choice);
  // Only the API server gives an object a uid.
  return (verdict.is === 'ours' && doubtMissingClass(classes, choice, !!metadata.uid)) || verdict;
}

function reasonToIgnore(head: Header): string | undefined {
  const { kind, apiVersion, metadata } = head;
  if (!Object.hasOwn(SCHEMAS, kind)) return 'this kind has no bearing on load balancers';
  const [wanted, group] = [API_GROUPS[kind], apiVersion?.replace(/\/?[^/]*$/, '')];
  if (wanted !== undefined && group && group !== wanted) {
    return wanted ? `it is not of ${wanted}` : `it is not a core ${kind}`;
  }
  // A finalizer can hold it for good, but the controller has already let go.
  if (metadata.deletionTimestamp && !Object.hasOwn(CLUSTER_SCHEMAS, kind)) return BEING_DELETED;
  if (kind === 'EndpointSlice') {
    if (head.addressType === 'FQDN') return 'it lists names, not addresses';
    if (!metadata.labels[SERVICE_LABEL]) return `it has no label ${SERVICE_LABEL}`;
  }
  const labels = Object.keys(metadata.labels);
  if (kind === 'TargetGroupBinding' && labels.some((label) => GENERATED.test(label))) {
    return 'the controller generated it; its Ingress or Service says the same';
  }
  return undefined;
}
