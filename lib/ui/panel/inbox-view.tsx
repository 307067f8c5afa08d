import type { JSX } from 'preact';
import { Inbox } from '../inbox/inbox.tsx';
import type { InboxWorker } from '../inbox/parts.tsx';
import { MemoryList } from './memories.tsx';
import { installation, status } from './state/status.ts';
import { request } from './state/worker-port.ts';

const worker: InboxWorker = {
  inbox: (action) => request({ type: 'inbox', action }) as never,
  shift: (action) => request({ type: 'shift', action }),
};

export function InboxView(): JSX.Element {
  // The status is read again whenever settings change.
  return (
    <main>
      <Inbox worker={worker} here={installation.value?.id} revision={status.value} memory={<MemoryList />} takesFocus />
    </main>
  );
}
