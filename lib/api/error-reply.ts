import { STATUS_CODES } from 'node:http';

import { ServiceError } from '@/lib/model/errors';
import type { Runtime } from '@/lib/runtime';

/** Keystone's envelope under /v3, and Neutron's everywhere else. */
export function errorReply(path: string, error: ServiceError): Response {
  const { code, status, message, details } = error;
  const body = /^\/v3(\/|$)/.test(path)
    ? { error: { code: status, title: STATUS_CODES[status], message } }
    : { NeutronError: { type: code, message, detail: '', ...details } };
  return Response.json(body, { status });
}

export function internalError({ request }: Runtime): ServiceError {
  const message = `The server failed. Its log has the cause under ${request?.id}.`;
  return new ServiceError('InternalServerError', message);
}
