import type { IncomingMessage } from 'node:http';

import { getRequestListener } from '@hono/node-server';

import { type Caller, createApi } from '@/lib/api/router';
import { ROUTES } from '@/lib/api/routes';
import type { Runtime } from '@/lib/runtime';

import type { RequestListener } from './http';

const API_PATH = /^\/(v2\.0|v3|api\/v1|api\/openapi\.json|healthz)(\/|\?|$)/;

/** The APIs are served without Next, which would cost them most of their speed. */
export function dispatch(runtime: Runtime, panel: RequestListener): RequestListener {
  const api = createApi(runtime, ROUTES);
  const serveApi = getRequestListener(
    (request, { incoming }) => api(request, callerOf(runtime, incoming as IncomingMessage)),
    // Next needs the standard Request and Response.
    { overrideGlobalObjects: false },
  );

  return async (request, response) => {
    response.setHeader('x-content-type-options', 'nosniff');
    if (isForApi(request)) return serveApi(request, response);

    // Next and next-auth trust these headers, so a client's own values must not reach them.
    const { origin, clientAddress } = callerOf(runtime, request);
    const { host, protocol } = new URL(origin);
    request.headers['x-forwarded-host'] = host;
    request.headers['x-forwarded-proto'] = protocol.slice(0, -1);
    request.headers['x-portcullis-client-address'] = clientAddress;
    response.setHeader('x-frame-options', 'DENY');
    return panel(request, response);
  };
}

/** At `/`, OpenStack's clients expect Neutron's versions and a browser expects the panel. */
function isForApi({ url = '', method, headers }: IncomingMessage): boolean {
  if (url !== '/') return API_PATH.test(url);
  return method === 'GET' && !headers.rsc && !headers.accept?.includes('text/html');
}

function callerOf({ settings }: Runtime, { headers, socket }: IncomingMessage): Caller {
  return {
    origin: settings.publicUrl ?? new URL(`http://${headers.host ?? 'localhost'}`).origin,
    clientAddress: socket.remoteAddress ?? 'unknown',
  };
}
