/* eslint-disable @typescript-eslint/no-unused-vars -- The defaults ignore what overrides are given. */
import type { Host, Level, Objection, Port, Segment, BindingRequest, Target, Vif } from './model';

export type ValidationMode = 'none' | 'one' | 'all';

export abstract class ExtensionDriver {
  abstract readonly alias: string;

  /** How many of a binding's drivers must enforce the extension for this interface. */
  validationMode(_port: Port): ValidationMode {
    return 'none';
  }
}

/** A driver finishes the binding on a segment, or takes one and hands others down, or declines. */
export type Offer =
  | { readonly segment: Segment; readonly vif: Vif }
  | { readonly segment: Segment; readonly handsDown: readonly Segment[] }
  | Objection;

export interface Candidate extends BindingRequest {
  /** From the top down. */
  readonly levels: readonly Level[];
}

export abstract class MechanismDriver {
  abstract readonly name: string;

  /**
   * It enforces whatever the rules of an interface that it finishes may become, so a change to
   * them need not ask again.
   */
  readonly takesAnyRule: boolean = false;

  abstract bind(subject: BindingRequest, segments: readonly Segment[]): Offer;

  /** True is a promise: the driver is asked again before every write that could break it. */
  validateExtension(_alias: string, _candidate: Candidate): true | Objection {
    return { reason: 'it does not implement this extension' };
  }

  /** What the policy is compiled for. Of a binding's drivers, the lowest that has one decides. */
  backend(_host: Host): Target | undefined {
    return undefined;
  }
}

export interface Drivers {
  /** In the order that they are asked. */
  readonly mechanisms: readonly MechanismDriver[];
  readonly extensions: readonly ExtensionDriver[];
}
