// Whether an Ingress is this controller's, and under which IngressClassParams.
import { quoted } from '@/lib/policy/parsed';

import {
  type ClassParams,
  DEFAULT_CLASS,
  type IngressClass,
  type Namespace,
} from './cluster-kinds';
import type { Ingress, Manifest } from './kinds';
import { keysOf, selects } from './selector';

/** The one value of the class annotation that the controller takes, and its class's usual name. */
export const ALB_CLASS = 'alb';
export const ALB_GROUP = 'elbv2.k8s.aws';

const ALB_CONTROLLER = 'ingress.k8s.aws/alb';
const NAME_LABEL = 'kubernetes.io/metadata.name';
const NOWHERE = 'is neither in this file nor in the cluster';

/** By their names. */
export interface Classes {
  readonly classes: ReadonlyMap<string, IngressClass>;
  readonly defaults: readonly IngressClass[];
  readonly params: ReadonlyMap<string, ClassParams>;
  readonly namespaces: ReadonlyMap<string, Namespace>;
}

/** What an Ingress says that decides its class. */
export interface ClassChoice {
  readonly namespace: string;
  readonly annotation: unknown;
  readonly className: unknown;
}

export type Verdict =
  | { readonly is: 'ours'; readonly params?: ClassParams }
  /** `barred` names one of our classes, which does not admit it. `unknown` cannot be told. */
  | { readonly is: 'foreign' | 'barred' | 'unknown'; readonly reason: string };

/** Of two with one name, the later counts. */
export function indexClasses(manifests: readonly Manifest[]): Classes {
  const byName = <Kind extends Manifest>(all: Kind[]): Map<string, Kind> =>
    new Map(all.map((each) => [each.metadata.name, each]));
  const classes = byName(manifests.filter((each) => each.kind === 'IngressClass'));
  return {
    classes,
    defaults: [...classes.values()].filter(
      (each) => each.metadata.annotations[DEFAULT_CLASS] === 'true',
    ),
    params: byName(manifests.filter((each) => each.kind === 'IngressClassParams')),
    namespaces: byName(manifests.filter((each) => each.kind === 'Namespace')),
  };
}

/** In the controller's order: the annotation, which skips every IngressClass, the field, the default. */
export function classify(
  known: Classes,
  { namespace, annotation, className }: ClassChoice,
): Verdict {
  if (annotation !== undefined && annotation !== null) {
    if (annotation === ALB_CLASS) return { is: 'ours' };
    return {
      is: 'foreign',
      reason: `its class annotation is ${quoted(String(annotation))}, not ${ALB_CLASS}`,
    };
  }
  if (typeof className === 'string') {
    const named = known.classes.get(className);
    if (named) return underClass(known, named, namespace);
    if (className === ALB_CLASS) return { is: 'ours' };
    return {
      is: 'foreign',
      reason: `its class is ${quoted(className)}, and that IngressClass ${NOWHERE}`,
    };
  }
  const [fallback, rival] = known.defaults;
  if (!fallback)
    return { is: 'foreign', reason: `it has no class; set spec.ingressClassName to ${ALB_CLASS}` };
  if (rival && known.defaults.some(isOurs)) {
    const names = `${fallback.metadata.name} and ${rival.metadata.name}`;
    return { is: 'unknown', reason: `it has no class, and both ${names} are the default` };
  }
  return underClass(known, fallback, namespace);
}

/**
 * A missing class `alb` counts as one without parameters. That cannot be trusted beside parameters that
 * no class names, nor for an Ingress that was read from a cluster, whose class may have some there.
 */
export function doubtMissingClass(
  { classes, params }: Classes,
  { annotation, className }: ClassChoice,
  isFromCluster: boolean,
): Verdict | undefined {
  if (annotation === ALB_CLASS || className !== ALB_CLASS || classes.has(ALB_CLASS))
    return undefined;
  if (isFromCluster) {
    const mend = 'add ingressclasses and ingressclassparams to kubectl get';
    return {
      is: 'unknown',
      reason: `IngressClass ${ALB_CLASS} was never applied, so its restrictions are not known; ${mend}`,
    };
  }
  const named = new Set([...classes.values()].map(({ spec }) => spec.parameters?.name));
  const stray = [...params.keys()].find((name) => !named.has(name));
  if (stray === undefined) return undefined;
  return {
    is: 'unknown',
    reason: `IngressClass ${ALB_CLASS} ${NOWHERE}, and it may name IngressClassParams ${quoted(stray)}; add the class`,
  };
}

export function withParams(ingress: Ingress, params: ClassParams | undefined): Ingress {
  const reference = params && { name: params.metadata.name, group: params.spec.group?.name };
  return { ...ingress, params: reference };
}

function isOurs({ spec }: IngressClass): boolean {
  return spec.controller === ALB_CONTROLLER;
}

function underClass(known: Classes, ingressClass: IngressClass, namespace: string): Verdict {
  const { controller, parameters } = ingressClass.spec;
  const subject = `IngressClass ${ingressClass.metadata.name}`;
  if (!isOurs(ingressClass)) {
    return {
      is: 'foreign',
      reason: `${subject} belongs to the controller ${quoted(controller)}, not ${ALB_CONTROLLER}`,
    };
  }
  if (!parameters) return { is: 'ours' };
  if (parameters.apiGroup !== ALB_GROUP || parameters.kind !== 'IngressClassParams') {
    return {
      is: 'unknown',
      reason: `the parameters of ${subject} must have the apiGroup ${ALB_GROUP} and the kind IngressClassParams`,
    };
  }
  const params = known.params.get(parameters.name);
  if (params) return underParams(known, params, namespace);
  return {
    is: 'unknown',
    reason: `${subject} names IngressClassParams ${quoted(parameters.name)}, which ${NOWHERE}`,
  };
}

function underParams({ namespaces }: Classes, params: ClassParams, namespace: string): Verdict {
  const selector = params.spec.namespaceSelector;
  if (!selector) return { is: 'ours', params };
  const subject = `the namespaceSelector of IngressClassParams ${params.metadata.name}`;
  const labels = namespaces.get(namespace)?.metadata.labels;
  // Kubernetes gives every namespace its name as a label, so that one needs no manifest.
  if (!labels && keysOf(selector).some((key) => key !== NAME_LABEL)) {
    return {
      is: 'unknown',
      reason: `${subject} needs the labels of Namespace ${quoted(namespace)}, which ${NOWHERE}`,
    };
  }
  if (selects(selector, { ...labels, [NAME_LABEL]: namespace })) return { is: 'ours', params };
  return { is: 'barred', reason: `${subject} does not admit its namespace` };
}
