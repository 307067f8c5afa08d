import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Action } from './actions.ts';
import { request } from './api.tsx';
import { go, refresh } from './router.tsx';
import { label } from './values.tsx';

interface ActionProps {
  action: Action;
  path: string;
  /** What it acts on: "agent sql-writer". */
  subject: string;
  record?: Record<string, unknown>;
}

function Control({ name, value, masked }: { name: string; value: unknown; masked: boolean }): JSX.Element {
  const shared = { id: name, name, defaultValue: String(value) };
  if (typeof value === 'boolean') return <input id={name} name={name} type="checkbox" defaultChecked={value} />;
  if (typeof value === 'number') return <input {...shared} type="number" required />;
  if (name === 'text' || name === 'instructions') return <textarea {...shared} rows={5} />;
  return masked ? <input {...shared} type="password" /> : <input {...shared} type="text" />;
}

function typedLike(before: unknown, typed: FormDataEntryValue | null): unknown {
  if (typeof before === 'boolean') return typed !== null;
  if (Array.isArray(before)) return String(typed).match(/[^,\s]+/g) ?? [];
  return typeof before === 'number' ? Number(typed) : typed;
}

function ActionDialog({ action, path, subject, record, close }: ActionProps & { close(): void }): JSX.Element {
  const [problem, setProblem] = useState('');
  const [method = '', suffix = ''] = action.route.split(' ');
  const fields = Object.entries(action.fields ?? {}).map(([name, blank]) => [name, record?.[name] ?? blank] as const);
  async function submit(form: FormData): Promise<void> {
    const typed = fields.map(([name, before]) => [name, typedLike(before, form.get(name))]);
    await request(method, path + suffix, action.fields ? Object.fromEntries(typed) : action.body);
    close();
    if (method === 'DELETE') go(path.slice(0, path.lastIndexOf('/')));
    else refresh();
  }
  return (
    // Not modal, which would make everything else inert: the copilot's panel too.
    <dialog
      ref={(dialog) => dialog?.show()}
      onKeyDown={({ key }) => key === 'Escape' && close()}
      aria-labelledby="action"
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          submit(new FormData(event.currentTarget)).catch(({ message }: Error) => setProblem(message));
        }}
      >
        <h2 id="action">
          {action.name} {subject}
        </h2>
        {fields.map(([name, value]) => (
          <label key={name} for={name}>
            {label(name)}
            <Control name={name} value={value} masked={path.includes('/secrets/')} />
          </label>
        ))}
        {problem && <p role="alert">{problem}</p>}
        <footer>
          <button type="button" onClick={close}>
            Close
          </button>
          <button type="submit" class={action.danger ? 'danger' : 'primary'}>
            {method === 'PATCH' ? 'Save' : action.name}
          </button>
        </footer>
      </form>
    </dialog>
  );
}

export function ActionButton(props: ActionProps): JSX.Element {
  const [open, setOpen] = useState(false);
  return (
    <>
      <button type="button" class={props.action.danger ? 'danger' : undefined} onClick={() => setOpen(true)}>
        {props.action.name}
      </button>
      {open && <ActionDialog {...props} close={() => setOpen(false)} />}
    </>
  );
}
