import type { Family } from '@/lib/policy/prefix';

import type { Stated } from './annotations';
import type { ClassParams } from './cluster-kinds';
import type { Notice, Place } from './fault';
import type { EndpointSlice, Service } from './kinds';
import type { GroupName, Naming } from './names';
import type { Selector } from './selector';
import type { Settings } from './settings';

export type Transport = 'tcp' | 'udp';

/** What a plan is made from, besides its own manifests. Services go by `namespace/name`. */
export interface Context extends Naming {
  readonly settings: Settings;
  readonly services: ReadonlyMap<string, Service>;
  readonly slices: ReadonlyMap<string, readonly EndpointSlice[]>;
  /** By their names. */
  readonly params: ReadonlyMap<string, ClassParams>;
  /** The most frontend rules, and the most backend ports, of one balancer. */
  readonly mostRules: number;
  notify(notice: Notice): void;
}

export interface Listener {
  readonly protocol: Transport;
  readonly port: number;
}

/** An id or a name, still to be looked up. */
export type Reference = Stated<string>;

export interface FrontendRule extends Listener {
  readonly family: Family;
  readonly from: { readonly cidr: string } | { readonly addressGroup: Reference };
}

export interface Frontend extends GroupName {
  readonly rules: readonly FrontendRule[];
}

export interface BalancerPlan {
  readonly name: string;
  readonly type: 'alb' | 'nlb';
  readonly listeners: readonly Listener[];
  /** Absent when the user names groups of their own. */
  readonly frontend: Frontend | undefined;
  readonly ownGroups: readonly Reference[];
  /** The groups whose members the backends admit. With none, their rules are the user's job. */
  readonly backend: 'shared' | 'frontend' | 'none';
}

/** `balancer` is whatever the plan's own balancer has as its backend groups. */
export type Source = 'balancer' | { readonly cidr: string } | { readonly group: Reference };

/** One port, on the nodes or on some pods. */
export interface Destination {
  readonly family: Family;
  /** The addresses of the pods. Absent for the nodes. */
  readonly pods?: readonly string[];
  /** Absent for pods, and for all the nodes. */
  readonly nodeSelector?: Stated<Selector>;
  /** Null is every port. */
  readonly port: number | null;
}

export type Purpose = 'traffic' | 'health' | 'binding';

export interface Need extends Destination {
  readonly source: Source;
  readonly protocol: Transport;
  readonly service: string;
  readonly purpose: Purpose;
  readonly place: Place;
}

/** All that one balancer, or one hand-written binding, asks for. */
export interface Plan {
  readonly balancer: BalancerPlan | undefined;
  readonly needs: readonly Need[];
}
