import { CalendarClock, Eye, Lock, Pause, Pencil, Play, Plus, Stethoscope, Sunrise, Trash2, Zap } from 'lucide-preact';
import type { JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { timeInWords } from '../../domain/cron.ts';
import type { InboxSetting } from '../../domain/inbox.ts';
import {
  type Pause as Cause,
  type Duty,
  type DutyDraft,
  MORNING_CHECK,
  type Question,
  type Watcher,
} from '../../domain/shift.ts';
import { RUN_STATUS_LABELS } from '../kit/labels.ts';
import { timeAgo } from '../panel/history/dates.ts';
import { IconButton } from '../panel/icon-button.tsx';
import { QuestionForm, WatcherForm } from './duty-form.tsx';
import { dutyInWords, Empty, type InboxContext, onEscape } from './parts.tsx';
import { ImportReview, type PendingImport, Transfer } from './transfer.tsx';

const PAUSES: Record<Cause, string> = {
  person: 'Paused by you',
  sign_in: 'Paused until you sign in again',
  sign_out: 'Paused since you signed out',
  switched_off: 'Paused while it is turned off',
  policy: 'Paused by your organization',
};

function OffMark({ by, what }: { by: InboxSetting['off']['question']; what?: string }): JSX.Element | null {
  if (!by) return null;
  const how = by === 'policy' ? 'Set by your organization' : 'Turned off in Settings';
  return (
    <p class="inbox-off">
      {what}
      <span class="badge">
        {by === 'policy' && <Lock />}
        {how}
      </span>
    </p>
  );
}

/** Its last and next run, or why there is no next. */
function Runs({ context: { now, worker, attempt }, duty }: { context: InboxContext; duty: Duty }): JSX.Element {
  const { lastRun, nextAt, paused } = duty;
  const ending = lastRun && (duty.kind === 'question' || lastRun.problem) ? RUN_STATUS_LABELS[lastRun.status] : '';
  const verb = duty.kind === 'question' ? 'Ran' : 'Looked';
  const last = lastRun ? `${verb} ${timeAgo(lastRun.at, now)}${ending && `: ${ending.toLowerCase()}`}` : 'Not run yet';
  const id = lastRun?.conversationId;
  const next = nextAt === undefined ? 'Ended' : nextAt <= now ? 'Due now' : `Next ${timeInWords(nextAt, now)}`;
  return (
    <>
      <p class="inbox-runs">
        {paused ? <span class="inbox-paused">{PAUSES[paused]}</span> : <span>{next}</span>}
        {id ? (
          <button type="button" onClick={() => attempt(worker.inbox({ kind: 'open_conversation', id }))}>
            {last}
          </button>
        ) : (
          <span>{last}</span>
        )}
      </p>
      {duty.kind === 'watcher' && duty.doubts && <p class="inbox-paused">{duty.doubts.join(' ')}</p>}
      {lastRun?.problem && <p class="inbox-error">{lastRun.problem.message}</p>}
    </>
  );
}

const ICONS = { question: CalendarClock, watcher: Eye, investigation: Stethoscope };

interface RowProps {
  context: InboxContext;
  duty: Duty;
  /** That of the group's heading. */
  project: string | undefined;
  onEdit(duty: Question | Watcher): void;
}

function DutyRow({ context, duty, project, onEdit }: RowProps): JSX.Element {
  const { id, name, kind, paused, owner } = duty;
  const [deleting, setDeleting] = useState<boolean>();
  const item = useRef<HTMLLIElement>(null);
  useLayoutEffect(() => {
    if (deleting !== undefined) item.current?.querySelector<HTMLElement>('.inbox-tools > :last-child')?.focus();
  }, [deleting]);
  const act = (action: 'run_now' | 'pause' | 'resume' | 'delete') => (): Promise<void> =>
    context.attempt(context.worker.shift({ kind: action, id }));
  const remove = (): Promise<void> => {
    item.current?.closest<HTMLElement>('[role=tabpanel]')?.focus();
    return act('delete')();
  };
  const Icon = ICONS[kind];
  const editable = duty.kind === 'question' || (duty.kind === 'watcher' && !duty.ends && !duty.owed) ? duty : undefined;
  const isOff = context.setting.off[kind] !== undefined;
  const words = dutyInWords(duty, context.now);
  return (
    <li
      class="inbox-duty"
      ref={item}
      aria-label={name}
      data-focus={id}
      onKeyDown={deleting ? onEscape(() => setDeleting(false)) : undefined}
    >
      <Icon />
      <span class="inbox-title" dir="auto" title={name}>
        {name}
      </span>
      {deleting ? (
        <div class="inbox-tools" key="sure">
          <button type="button" class="button danger" onClick={remove}>
            Delete
          </button>
          <button type="button" class="button" onClick={() => setDeleting(false)}>
            Keep
          </button>
        </div>
      ) : (
        <div class="inbox-tools" key="tools">
          <IconButton icon={Zap} label="Run now" disabled={isOff} onClick={act('run_now')} />
          <IconButton
            icon={paused === 'person' ? Play : Pause}
            label={paused === 'person' ? 'Resume' : 'Pause'}
            disabled={duty.nextAt === undefined && !paused}
            onClick={act(paused === 'person' ? 'resume' : 'pause')}
          />
          <IconButton
            icon={Pencil}
            label="Edit"
            disabled={isOff || !editable}
            onClick={() => editable && onEdit(editable)}
          />
          <IconButton icon={Trash2} label="Delete" onClick={() => setDeleting(true)} />
        </div>
      )}
      <p class="inbox-when" title={words}>
        {owner.project && owner.project !== project && `${owner.project} · `}
        {words}
      </p>
      <Runs context={context} duty={duty} />
    </li>
  );
}

const INVESTIGATION: DutyDraft = { kind: 'investigation', name: 'Investigate new failures' };

type Editing = { installationId: string; duty?: Question | Watcher };

interface GroupProps {
  context: InboxContext;
  installation: InboxSetting['installations'][number];
  duties: Duty[];
  onEdit(editing: Editing): void;
}

function Group({ context, installation, duties, onEdit }: GroupProps): JSX.Element {
  const { id: installationId, name, colour, enabled, project } = installation;
  const canAdd = enabled && project !== undefined;
  const { worker, attempt, setting } = context;
  const [isSaving, setSaving] = useState(false);
  const switchId = useId();
  const investigations = duties.filter((duty) => duty.kind === 'investigation' && duty.owner.project === project);
  // The switch is for one project. Another project's investigation is a row like the rest.
  const listed = duties.filter((duty) => !investigations.includes(duty));
  const hasMorningCheck = listed.some(
    (duty) => duty.kind === 'question' && duty.owner.project === project && duty.firstStep === MORNING_CHECK.firstStep,
  );
  const canAsk = canAdd && !setting.off.question;
  // A double click must not add two.
  const once = (work: () => Promise<unknown>): void => {
    if (isSaving) return;
    setSaving(true);
    void attempt(work()).then(() => setSaving(false));
  };
  const add = (draft: DutyDraft): Promise<unknown> => worker.shift({ kind: 'save', draft, installationId, project });
  const toggle = (): Promise<unknown> =>
    investigations.length === 0
      ? add(INVESTIGATION)
      : Promise.all(investigations.map(({ id }) => worker.shift({ kind: 'delete', id })));
  return (
    <section class="inbox-group" aria-label={name} data-colour={colour}>
      <div class="inbox-heading">
        <h2 class="inbox-console" title={installationId}>
          {name}
        </h2>
        {enabled ? project && <span class="inbox-project">{project}</span> : <span class="badge">Disabled</span>}
      </div>
      {enabled && !canAdd && <p class="inbox-hint">Open one of its projects to add something here.</p>}
      <div class="inbox-duty">
        <Stethoscope />
        <label class="inbox-title" for={switchId}>
          {INVESTIGATION.name}
        </label>
        <div class="inbox-tools">
          {investigations[0] && (
            <IconButton
              icon={Zap}
              label="Look now"
              onClick={() => attempt(worker.shift({ kind: 'run_now', id: investigations[0]?.id ?? '' }))}
            />
          )}
          <button
            id={switchId}
            type="button"
            role="switch"
            class="inbox-switch"
            aria-checked={investigations.length > 0}
            disabled={investigations.length === 0 && (!canAdd || setting.off.investigation !== undefined)}
            onClick={() => once(toggle)}
          />
        </div>
        {investigations[0] ? (
          <Runs context={context} duty={investigations[0]} />
        ) : (
          <p class="inbox-runs">One notice for each cause, with no model call.</p>
        )}
        <OffMark by={setting.off.investigation} />
      </div>
      {listed.length > 0 && (
        <ul>
          {listed.map((duty) => (
            <DutyRow
              key={duty.id}
              context={context}
              duty={duty}
              project={project}
              onEdit={(one) => onEdit({ installationId, duty: one })}
            />
          ))}
        </ul>
      )}
      <div class="inbox-add">
        <button
          type="button"
          class="button"
          data-focus={installationId}
          disabled={!canAsk}
          onClick={() => onEdit({ installationId })}
        >
          <Plus />
          New schedule
        </button>
        {!hasMorningCheck && (
          <button
            type="button"
            class="button"
            title="Checks the console's health at 08:00 on weekdays"
            disabled={!canAsk}
            onClick={({ currentTarget }) => {
              (currentTarget.previousElementSibling as HTMLElement).focus();
              once(() => add(MORNING_CHECK));
            }}
          >
            <Sunrise />
            Add morning check
          </button>
        )}
      </div>
    </section>
  );
}

interface Props {
  context: InboxContext;
  /** Those on which someone is signed in. */
  installations: InboxSetting['installations'];
  duties: Duty[];
  importElsewhere?(): void;
}

export function Duties({ context, installations, duties, importElsewhere }: Props): JSX.Element {
  const [editing, setEditing] = useState<Editing>();
  const [pending, setPending] = useState<PendingImport>();
  /** The control that the keyboard goes back to after a form. */
  const opener = useRef<string>(undefined);
  useLayoutEffect(() => {
    if (editing || pending) {
      opener.current = editing?.duty?.id ?? editing?.installationId ?? 'import';
      return;
    }
    const place = opener.current && document.querySelector<HTMLElement>(`[data-focus="${CSS.escape(opener.current)}"]`);
    if (place) (place.querySelector<HTMLElement>('[aria-label=Edit]') ?? place).focus();
  }, [editing, pending]);

  if (pending) return <ImportReview context={context} pending={pending} onDone={() => setPending(undefined)} />;
  if (editing && installations.some(({ id }) => id === editing.installationId)) {
    const { installationId, duty } = editing;
    const form = { context, installationId, onDone: () => setEditing(undefined) };
    return duty?.kind === 'watcher' ? (
      <WatcherForm {...form} watcher={duty} />
    ) : (
      <QuestionForm {...form} question={duty} />
    );
  }
  if (installations.length === 0) {
    return (
      <Empty icon={CalendarClock} title="No console yet">
        <p>Sign in to a console and open the copilot on it. Its schedules and watchers are then kept here.</p>
      </Empty>
    );
  }
  const { off } = context.setting;
  return (
    <>
      <OffMark by={off.question} what="Schedules are off." />
      <OffMark by={off.watcher} what="Watchers are off." />
      {installations.map((installation) => (
        <Group
          key={installation.id}
          {...{ context, installation, onEdit: setEditing }}
          duties={duties.filter(({ owner }) => owner.installationId === installation.id)}
        />
      ))}
      {!off.watcher && !duties.some(({ kind }) => kind === 'watcher') && (
        <p class="inbox-hint">For a watcher, ask the copilot: “Tell me when this run ends.”</p>
      )}
      <Transfer {...{ context, importElsewhere }} hasDuties={duties.length > 0} onPicked={setPending} />
    </>
  );
}
