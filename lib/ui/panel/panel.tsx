import type { JSX } from 'preact';
import { lazily } from '../files/lazily.tsx';
import { Tray } from '../work/tray.tsx';
import { Composer } from './composer/composer.tsx';
import { Header } from './header.tsx';
import { ConsoleNotice, ProblemNotice } from './problem-notice.tsx';
import { laterViews } from './state/later-views.ts';
import { reconnecting } from './state/live.ts';
import { shown } from './state/shown.ts';
import { installation, owner, status, storageProblem } from './state/status.ts';
import { view } from './state/view.ts';
import { Thread } from './thread/thread.tsx';
import './panel.css';

const InboxView = lazily(() => import('./inbox-view.tsx').then((loaded) => loaded.InboxView));

function Body(): JSX.Element {
  const { History, RunView } = laterViews.value ?? {};
  if (status.value && view.value.inbox) return <InboxView key={owner.value} />;
  if (status.value && view.value.history) {
    if (History) return <History key={owner.value} ownerKey={owner.value} />;
  } else if (status.value && shown.value && (RunView || shown.value.events.length === 0)) {
    return <Thread key={shown.value.id} shown={shown.value} />;
  }
  if (storageProblem.value) return <main />;
  return (
    <section class="panel-connecting" aria-label="Conversation">
      <p role="status">Connecting to {installation.value?.name}…</p>
      <p class="panel-slow">The console is slow to answer. You can type meanwhile.</p>
    </section>
  );
}

export function Panel(): JSX.Element | null {
  if (!installation.value) return null;
  return (
    <div class="panel">
      <Header installation={installation.value} />
      <Body />
      <footer>
        {!view.value.history && <Tray />}
        {reconnecting.value && (
          <p class="panel-banner" role="status">
            Reconnecting. The reply will go on by itself, and your draft is kept.
          </p>
        )}
        <ConsoleNotice />
        <ProblemNotice />
        {!view.value.history && <Composer MentionMenu={laterViews.value?.MentionMenu} />}
      </footer>
    </div>
  );
}
