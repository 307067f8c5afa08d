import type { ComponentChildren, JSX } from 'preact';
import { useId, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { describeSchedule, type Schedule, timeInWords } from '../../domain/cron.ts';
import { toProblem } from '../../domain/failure.ts';
import type { DutyDraft, Question, Watcher } from '../../domain/shift.ts';
import { type InboxContext, onEscape, readInWords } from './parts.tsx';
import { choiceOf, cronOf, DAYS, MINUTE_STEPS, REPEATS, type ScheduleChoice } from './schedule-choice.ts';

interface ControlProps {
  id: string;
  class: string;
  'aria-invalid': boolean;
  'aria-describedby': string | undefined;
}

interface FieldProps {
  label: string;
  help?: string;
  error?: string | false;
  children(control: ControlProps): JSX.Element;
}

function Field({ label, help, error, children }: FieldProps): JSX.Element {
  const id = useId();
  const note = error || help;
  return (
    <div class="inbox-field">
      <label for={id}>{label}</label>
      {children({ id, class: 'input', 'aria-invalid': Boolean(error), 'aria-describedby': note && `${id}-note` })}
      {note && (
        <p id={`${id}-note`} class={error ? 'inbox-error' : 'inbox-help'}>
          {note}
        </p>
      )}
    </div>
  );
}

/** A form's text, and the props that tie a control to one of its fields. */
function useFields<Values extends object>(initial: Values) {
  const [values, setValues] = useState(initial);
  const bind = <Name extends keyof Values>(name: Name) => ({
    value: values[name],
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => {
      const { value } = currentTarget;
      setValues((before) => ({ ...before, [name]: value }));
    },
  });
  return { values, setValues, bind };
}

interface FormProps {
  context: InboxContext;
  installationId: string;
  onDone(): void;
}

interface FrameProps extends FormProps {
  title: string;
  id?: string;
  /** Absent while a field is wrong. */
  draft: DutyDraft | undefined;
  children(wasTried: boolean): ComponentChildren;
}

function Frame({ context, installationId, onDone, title, id, draft, children }: FrameProps): JSX.Element {
  const form = useRef<HTMLFormElement>(null);
  const [tries, setTries] = useState(0);
  const [isSaving, setSaving] = useState(false);
  const [refusal, setRefusal] = useState<string>();
  const installation = context.setting.installations.find((one) => one.id === installationId);
  useLayoutEffect(() => {
    form.current?.querySelector<HTMLElement>(tries > 0 ? '[aria-invalid=true]' : 'input')?.focus();
  }, [tries]);

  async function save(event: Event): Promise<void> {
    event.preventDefault();
    setTries(tries + 1);
    if (!draft || isSaving) return;
    setSaving(true);
    setRefusal(undefined);
    await context.worker
      .shift({ kind: 'save', draft, id, installationId, project: installation?.project })
      .then(onDone, (error) => setRefusal(toProblem(error).message));
    setSaving(false);
  }

  return (
    <form ref={form} class="inbox-form" aria-label={title} noValidate onSubmit={save} onKeyDown={onEscape(onDone)}>
      <div class="inbox-heading" data-colour={installation?.colour}>
        <h2>{title}</h2>
        <span class="inbox-console">
          {[installation?.name, !id && installation?.project].filter(Boolean).join(' · ')}
        </span>
      </div>
      {children(tries > 0)}
      <div class="inbox-buttons">
        {refusal && (
          <p class="alert" role="alert">
            {refusal}
          </p>
        )}
        <button type="button" class="button" onClick={onDone}>
          Cancel
        </button>
        <button type="submit" class="button primary" aria-disabled={isSaving}>
          {isSaving ? 'Saving…' : 'Save'}
        </button>
      </div>
    </form>
  );
}

function scheduleOf(choice: ScheduleChoice, now: number): { cron?: string; schedule?: Schedule; error?: string } {
  try {
    const cron = cronOf(choice);
    return { cron, schedule: describeSchedule(cron, now) };
  } catch (error) {
    return { error: toProblem(error).message };
  }
}

const isWhole = (typed: string, least: number, most = Number.MAX_SAFE_INTEGER): boolean =>
  /^\d+$/.test(typed.trim()) && Number(typed) >= least && Number(typed) <= most;

export function QuestionForm({ question, ...props }: FormProps & { question?: Question }): JSX.Element {
  const { now, setting } = props.context;
  const { values, setValues, bind } = useFields({
    name: question?.name ?? '',
    prompt: question?.prompt ?? '',
    tokenLimit: String(question?.tokenLimit ?? ''),
    ...choiceOf(question?.cron ?? '0 8 * * 1-5'),
  });
  const { name, prompt, tokenLimit, repeat } = values;
  const { cron, schedule, error } = scheduleOf(values, Date.now());
  const most = setting.tokenLimit.toLocaleString('en');
  const errors = {
    name: !name.trim() && 'Give it a name.',
    prompt: !prompt.trim() && 'Write the question to ask.',
    tokenLimit: tokenLimit !== '' && !isWhole(tokenLimit, 1000, setting.tokenLimit) && `Give 1,000 to ${most}.`,
  };
  const draft: DutyDraft | undefined =
    cron && !Object.values(errors).some(Boolean)
      ? {
          kind: 'question',
          name,
          prompt,
          cron,
          tokenLimit: Number(tokenLimit) || undefined,
          firstStep: question?.firstStep,
        }
      : undefined;
  // Cron starts from what was chosen before it.
  const choose = (chosen: string): void =>
    setValues({ ...values, repeat: chosen as ScheduleChoice['repeat'], cron: cron ?? values.cron });
  return (
    <Frame {...props} title={question ? 'Edit schedule' : 'New schedule'} id={question?.id} draft={draft}>
      {(wasTried) => (
        <>
          <Field label="Name" error={wasTried && errors.name}>
            {(control) => <input {...control} {...bind('name')} maxLength={80} placeholder="Late runs" />}
          </Field>
          <Field label="Question" error={wasTried && errors.prompt} help="It only reads. A change waits for you.">
            {(control) => (
              <textarea {...control} {...bind('prompt')} rows={3} maxLength={4000} placeholder="Which runs are late?" />
            )}
          </Field>
          <div class="inbox-fields">
            <Field label="Repeat">
              {(control) => (
                <select {...control} value={repeat} onInput={({ currentTarget }) => choose(currentTarget.value)}>
                  {Object.entries(REPEATS).map(([value, label]) => (
                    <option key={value} value={value}>
                      {label}
                    </option>
                  ))}
                </select>
              )}
            </Field>
            {repeat === 'weekly' && (
              <Field label="On">
                {(control) => (
                  <select {...control} {...bind('day')}>
                    {DAYS.map((day, index) => (
                      <option key={day} value={index}>
                        {day}
                      </option>
                    ))}
                  </select>
                )}
              </Field>
            )}
            {['daily', 'weekdays', 'weekly'].includes(repeat) && (
              <Field label="At" error={error}>
                {(control) => <input {...control} {...bind('time')} type="time" />}
              </Field>
            )}
            {repeat === 'hourly' && (
              <Field label="At minute" error={error}>
                {(control) => <input {...control} {...bind('minute')} inputMode="numeric" />}
              </Field>
            )}
            {repeat === 'minutes' && (
              <Field label="Minutes">
                {(control) => (
                  <select {...control} {...bind('step')}>
                    {MINUTE_STEPS.map((step) => (
                      <option key={step}>{step}</option>
                    ))}
                  </select>
                )}
              </Field>
            )}
          </div>
          {repeat === 'cron' && (
            <Field label="Cron line" error={error} help="Minute, hour, day of the month, month, day of the week.">
              {(control) => <input {...control} {...bind('cron')} class="input inbox-code" spellcheck={false} />}
            </Field>
          )}
          <div class="inbox-times" role="status">
            {schedule && (
              <>
                <strong>{schedule.words}</strong>
                <ol aria-label="Next times">
                  {schedule.times.map((time) => (
                    <li key={time}>{timeInWords(time, now)}</li>
                  ))}
                </ol>
                <span>Time zone: {schedule.zone}</span>
              </>
            )}
          </div>
          <Field label="Token limit for a run" error={wasTried && errors.tokenLimit}>
            {(control) => <input {...control} {...bind('tokenLimit')} inputMode="numeric" placeholder={most} />}
          </Field>
        </>
      )}
    </Frame>
  );
}

/** As a `datetime-local` field holds it. Swedish dates are the ISO form. */
const localReading = (time: number): string => new Date(time).toLocaleString('sv').slice(0, 16).replace(' ', 'T');

export function WatcherForm({ watcher, ...props }: FormProps & { watcher: Watcher }): JSX.Element {
  const { values, bind } = useFields({
    name: watcher.name,
    until: watcher.until,
    every: String(watcher.everySeconds),
    prompt: watcher.then ?? '',
    expires: localReading(watcher.expiresAt),
  });
  const { name, until, every, prompt, expires } = values;
  const expiresAt = new Date(expires).getTime();
  const errors = {
    name: !name.trim() && 'Give it a name.',
    until: !until.trim() && 'Give a condition.',
    every: !isWhole(every, 30) && 'Give 30 or more.',
    expires: !(expiresAt > Date.now()) && 'Give a time that is still to come.',
  };
  // biome-ignore lint/suspicious/noThenProperty: it is text, and has the name of the tool's argument.
  const changed = { name, until, everySeconds: Number(every), then: prompt.trim() || undefined, expiresAt };
  const draft = Object.values(errors).some(Boolean) ? undefined : { ...watcher, ...changed };
  return (
    <Frame {...props} title="Edit watcher" id={watcher.id} draft={draft}>
      {(wasTried) => (
        <>
          <Field label="Name" error={wasTried && errors.name}>
            {(control) => <input {...control} {...bind('name')} maxLength={80} />}
          </Field>
          <p class="inbox-read">
            Reads <code>{readInWords(watcher)}</code>
          </p>
          <Field label="Until" error={wasTried && errors.until} help="A JMESPath condition on the answer.">
            {(control) => (
              <textarea {...control} {...bind('until')} class="input inbox-code" rows={2} spellcheck={false} />
            )}
          </Field>
          <Field label="Seconds between looks" error={wasTried && errors.every}>
            {(control) => <input {...control} {...bind('every')} inputMode="numeric" />}
          </Field>
          <Field label="Give up at" error={wasTried && errors.expires}>
            {(control) => <input {...control} {...bind('expires')} type="datetime-local" />}
          </Field>
          <Field label="Then ask" help="Leave it empty to be told, with no model call.">
            {(control) => <textarea {...control} {...bind('prompt')} rows={2} maxLength={4000} />}
          </Field>
        </>
      )}
    </Frame>
  );
}
