import type { ComponentChildren, JSX } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { toProblem } from '../../domain/failure.ts';
import type { InboxSetting } from '../../domain/inbox.ts';
import { activeConversations, peopleLastSeen } from '../../store/reads.ts';
import { dutiesOf, findingsOf } from '../../store/shift.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { Duties } from './duties.tsx';
import { Findings } from './findings.tsx';
import type { InboxContext, InboxWorker } from './parts.tsx';
import './inbox.css';

const CLOCK_MS = 15_000;

type Tab = 'Findings' | 'Schedules' | 'Memory';

async function readStored() {
  const people = await peopleLastSeen();
  const [findings, duties, active] = await Promise.all([
    findingsOf(people),
    dutiesOf(people),
    activeConversations(people),
  ]);
  return { people, findings, duties, active };
}

/** Moves the focus among the `controls` in this element, by the keys for back and forward. */
function stepFocus(event: KeyboardEvent, controls: string, keys: [string, string]): HTMLElement | undefined {
  const all = [...(event.currentTarget as HTMLElement).querySelectorAll<HTMLElement>(controls)];
  const here = all.indexOf(event.target as HTMLElement);
  const places = { [keys[0]]: here - 1, [keys[1]]: here + 1, Home: 0, End: -1 };
  const place = places[event.key];
  if (here < 0 || place === undefined) return undefined;
  event.preventDefault();
  const next = all.at(place % all.length);
  next?.focus();
  return next;
}

interface Props {
  worker: InboxWorker;
  /** The installation that is listed first. */
  here?: string;
  /** Changes when the settings or the policy may have. */
  revision: unknown;
  firstTab?: Tab;
  takesFocus?: boolean;
  memory?: ComponentChildren;
  importElsewhere?(): void;
}

export function Inbox(props: Props): JSX.Element {
  const { worker, here, revision, firstTab = 'Findings', takesFocus, memory, importElsewhere } = props;
  const [tab, setTab] = useState<Tab>(firstTab);
  const [setting, setSetting] = useState<InboxSetting>();
  const [problem, setProblem] = useState<string>();
  const [, setTicks] = useState(0);
  const tabList = useRef<HTMLDivElement>(null);
  const stored = useLiveQuery(readStored, []);
  const report = (error: unknown): void => setProblem(toProblem(error).message);
  const focusTab = (): void => tabList.current?.querySelector<HTMLElement>('[aria-selected=true]')?.focus();

  // The worker first asks each console who is signed in, so nothing is shown until it has answered.
  useEffect(() => void worker.inbox({ kind: 'read' }).then(setSetting, report), [revision]);
  useLayoutEffect(() => {
    if (takesFocus && document.hasFocus()) focusTab();
    const timer = setInterval(() => setTicks((ticks) => ticks + 1), CLOCK_MS);
    return () => clearInterval(timer);
  }, []);

  const show = (chosen: Tab): void => {
    setProblem(undefined);
    setTab(chosen);
  };
  async function attempt(work: Promise<unknown>): Promise<void> {
    setProblem(undefined);
    await work.catch(report);
  }

  function body(): ComponentChildren {
    if (tab === 'Memory') return memory;
    if (!setting || !stored) return !problem && <p class="inbox-hint inbox-loading">Checking who is signed in…</p>;
    const context: InboxContext = { worker, setting, now: Date.now(), attempt };
    const { people, findings, duties, active } = stored;
    if (tab === 'Findings') {
      const onSchedules = (): void => {
        show('Schedules');
        requestAnimationFrame(focusTab);
      };
      return <Findings {...{ context, findings, active, onSchedules }} />;
    }
    const installations = setting.installations
      .filter(
        ({ id, enabled }) => people.has(id) && (enabled || duties.some(({ owner }) => owner.installationId === id)),
      )
      .sort((a, b) => Number(b.id === here) - Number(a.id === here));
    return <Duties {...{ context, installations, duties, importElsewhere }} />;
  }

  const tabs: Tab[] = memory ? ['Findings', 'Schedules', 'Memory'] : ['Findings', 'Schedules'];
  const unread = (setting && stored?.findings.filter(({ read }) => !read).length) ?? 0;
  return (
    <div class="inbox">
      <div
        ref={tabList}
        role="tablist"
        aria-label="Inbox"
        onKeyDown={(event) => stepFocus(event, '[role=tab]', ['ArrowLeft', 'ArrowRight'])?.click()}
      >
        {tabs.map((name) => (
          <button
            key={name}
            type="button"
            role="tab"
            aria-selected={name === tab}
            tabIndex={name === tab ? 0 : -1}
            onClick={() => show(name)}
          >
            {name}
            {name === 'Findings' && unread > 0 && (
              <span class="inbox-count">
                {unread}
                <span class="visually-hidden"> unread</span>
              </span>
            )}
          </button>
        ))}
      </div>
      {problem && (
        <p class="alert" role="alert">
          {problem}
        </p>
      )}
      <div
        key={tab}
        role="tabpanel"
        aria-label={tab}
        tabIndex={-1}
        onKeyDown={(event) => stepFocus(event, '[data-row]', ['ArrowUp', 'ArrowDown'])}
      >
        {body()}
      </div>
    </div>
  );
}
