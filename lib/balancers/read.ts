import { z } from 'zod';

import { checkDocument, type Problem, type SourceDocument } from '@/lib/formats/documents';
import { quoted } from '@/lib/policy/parsed';

import { ALB_ANNOTATIONS } from './annotation-names';
import { keyOf, type Manifest, SCHEMAS, SERVICE_LABEL } from './kinds';
import { withoutStrayFields } from './stray-fields';

export interface Ignored {
  /** Such as `Deployment shop/web`. */
  manifest: string;
  reason: string;
}

export interface ReadManifests {
  manifests: { manifest: Manifest; document: SourceDocument }[];
  ignored: Ignored[];
  problems: Problem[];
}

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
    .object({ name: text, namespace: text, labels: notes, annotations: notes })
    .catch({ labels: {}, annotations: {} }),
  spec: notes,
  addressType: text,
});

type Header = z.output<typeof header>;

/** The controller puts one of these on each binding that it derives from an Ingress or Service. */
const GENERATED = /^(ingress|service)\.k8s\.aws\/stack/;

export function readManifests(documents: readonly SourceDocument[]): ReadManifests {
  const result: ReadManifests = { manifests: [], ignored: [], problems: [] };
  const seen = new Set<string>();
  for (const document of documents) {
    const head = checkDocument(header, document);
    if (!head.ok) {
      result.problems.push(...head.problems);
      continue;
    }
    const { kind, metadata } = head.value;
    const label = `${kind} ${metadata.namespace ?? 'default'}/${metadata.name ?? ''}`.slice(0, 600);
    const reason = reasonToIgnore(head.value);
    if (reason) {
      result.ignored.push({ manifest: label, reason });
      continue;
    }
    const checked = checkDocument(schemaOf(kind as Manifest['kind']), document);
    const named = (problem: Problem): Problem => ({
      ...problem,
      field: `${label}: ${problem.field}`,
    });
    if (!checked.ok) {
      result.problems.push(...checked.problems.map(named));
    } else if (seen.size === seen.add(keyOf(checked.value)).size) {
      const line = document.lineOf(['metadata', 'name']);
      result.problems.push({ file: document.file, line, field: label, message: 'is given twice' });
    } else {
      result.manifests.push({ manifest: checked.value, document });
    }
  }
  return result;
}

function schemaOf(kind: Manifest['kind']): z.ZodType<Manifest> {
  const schema: z.ZodType<Manifest> = SCHEMAS[kind];
  return kind === 'Ingress' || kind === 'Service' ? withoutStrayFields.pipe(schema) : schema;
}

function reasonToIgnore(head: Header): string | undefined {
  const { kind, apiVersion = 'v1', metadata, spec } = head;
  if (!Object.hasOwn(SCHEMAS, kind)) return 'this kind has no bearing on load balancers';
  if (kind === 'Service' && apiVersion.includes('/')) return 'it is not a core Service';
  if (kind === 'Ingress') {
    const named = metadata.annotations[ALB_ANNOTATIONS.class] ?? spec.ingressClassName;
    if (typeof named !== 'string') return 'it has no class; set spec.ingressClassName to alb';
    if (named !== 'alb') return `its class is ${quoted(named)}, not alb`;
  }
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
