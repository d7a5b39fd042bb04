import type { z } from 'zod';

import type { Actor } from '@/lib/auth/permissions';
import type { Runtime } from '@/lib/runtime';

export type Method = 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

export interface PublicCall {
  runtime: Runtime;
  request: Request;
  /** The server's address as the client knows it, without a trailing slash. */
  origin: string;
  clientAddress: string;
  query: URLSearchParams;
  /** A `:name` segment of the route's path. */
  param(name: string): string;
  /** The JSON body, within the limits on size and depth. Services validate it. */
  json(): Promise<unknown>;
}

export interface Call extends PublicCall {
  actor: Actor;
}

interface Description {
  method: Method;
  path: string;
  /** The heading it stands under in the API reference. */
  tag: string;
  summary: string;
  /** The status of a success. */
  status: 200 | 201 | 204;
  /** The schema that the service validates with, inside its envelope. */
  body?: z.ZodType;
  /** The body is a file, which the panel may send too, with its session's cookie. */
  isUpload?: true;
  reply?: z.ZodType;
  /** Query parameters, with a sentence on each. */
  query?: Record<string, string>;
}

/** A handler gives the JSON to send, nothing, or a whole `Response`. */
type Handler<C> = (call: C) => Promise<object | void> | object;

/**
 * One table of these feeds the router, the OpenAPI document and the permission test. A route
 * needs a signed-in caller unless it says otherwise; its service checks what they may do.
 */
export type Route = Description &
  ({ isPublic: true; handle: Handler<PublicCall> } | { isPublic?: false; handle: Handler<Call> });
