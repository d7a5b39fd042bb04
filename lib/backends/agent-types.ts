import type {
  Answer,
  AnswerBody,
  HostObject,
  ObjectReport,
  Question,
  ReportBody,
  Standing,
  SwitchReport,
} from '@/lib/formats/agent-protocol';
import type { Shared } from '@/lib/formats/operator-protocol';

/** What is known of one host's agent, whichever server it is connected to. */
export interface AgentState {
  /** Names its open stream. */
  readonly session: string | null;
  /** It has reported on that stream, and lately. */
  readonly isLive: boolean;
  readonly seenAt: Date | null;
  /** The newest that it has been sent and has acted on. */
  readonly generation: number;
  readonly refusal: string | null;
  /** Its last word, which proves nothing unless it is live. */
  readonly report: SwitchReport | null;
}

/** The agents' side of the protocol. Each call refuses any token but a host's present one. */
export interface AgentGateway {
  /** Gives the id of the token's host. */
  authenticate(token: string): Promise<string>;
  /** `held` is what the agent says that its state folder holds. */
  openStream(
    token: string,
    held: Standing | undefined,
    capabilities: readonly string[],
  ): Promise<ReadableStream<Uint8Array>>;
  takeReport(hostId: string, body: ReportBody): Promise<void>;
  takeAnswer(hostId: string, body: AnswerBody): Promise<void>;
}

export interface Sent {
  readonly hostId: string;
  readonly object: HostObject | undefined;
  /** The operator rules that the object names. */
  readonly shared?: Shared;
  /** The live agent's word on this version, once there is one. */
  readonly confirmation: ObjectReport | undefined;
}

/** An object that a host is no longer to hold, and whose flows its switch may still have. */
export interface Removal {
  readonly id: string;
  readonly hostId: string;
  /** Its name, or its TAP's. */
  readonly name: string;
}

/** Checks no permission. */
export interface Agents {
  readonly gateway: AgentGateway;
  /** By host id. */
  states(): Promise<ReadonlyMap<string, AgentState>>;
  /** As of the last call of `states`. */
  removalsOn(hostId: string): Removal[];
  /** What these interfaces and manifests are sent as. Those on no host are left out. */
  sent(ids: readonly string[]): Promise<Map<string, Sent>>;
  /** Whether a live agent cuts forbidden connections on the chassis with this name. Hostnames may repeat. */
  cutsConnectionsOn(chassis: string): boolean;
  /** Gives the answer, or throws a `ServiceError` that says why there is none. */
  ask(hostId: string, question: Question): Promise<Answer>;
}
