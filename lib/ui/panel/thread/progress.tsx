import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LiveReply } from '../../../domain/model.ts';

const TICK_MS = 250;

function Countdown({ retry }: { retry: NonNullable<LiveReply['retry']> }): JSX.Element {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), TICK_MS);
    return () => clearInterval(timer);
  }, []);
  const seconds = Math.ceil((retry.at - now) / 1000);
  return (
    <p class="thread-retry" role="timer">
      {retry.reason} <strong>{seconds > 0 ? `Trying again in ${seconds} s` : 'Trying again…'}</strong>
    </p>
  );
}

/** What a run is waiting for while it has no text to show. */
export function Progress({ retry }: Pick<LiveReply, 'retry'>): JSX.Element {
  if (retry) return <Countdown key={retry.at} retry={retry} />;
  return (
    <p class="thread-thinking" role="status">
      <span class="dot" data-mark="answering" />
      Thinking…
    </p>
  );
}
