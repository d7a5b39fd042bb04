import { useEffect, useEffectEvent, useState } from 'react';

import { useProjectId } from '@/components/session/actor';
import { apiUrl } from '@/components/session/project-api';

const RECONNECT_MS = 2000;

/**
 * Calls back when any status may have changed, and tells whether the stream is broken. A hidden
 * tab gives up its connection, since browsers allow only six to one server.
 */
export function useChangeStream(onChange: () => void): { isBroken: boolean } {
  const projectId = useProjectId();
  const [isBroken, setBroken] = useState(false);
  const notify = useEffectEvent(onChange);

  useEffect(() => {
    let source: EventSource | undefined;
    let retry: ReturnType<typeof setTimeout> | undefined;

    function disconnect(): void {
      clearTimeout(retry);
      source?.close();
    }

    function connect(): void {
      disconnect();
      if (document.hidden) return;
      source = new EventSource(apiUrl(projectId, '/events'));
      source.addEventListener('changed', () => notify());
      source.addEventListener('open', () => {
        setBroken(false);
        notify();
      });
      // EventSource retries by itself after some failures only.
      source.addEventListener('error', () => {
        disconnect();
        setBroken(true);
        retry = setTimeout(connect, RECONNECT_MS);
      });
    }

    connect();
    document.addEventListener('visibilitychange', connect);
    return () => {
      document.removeEventListener('visibilitychange', connect);
      disconnect();
    };
  }, [projectId]);

  return { isBroken };
}
