import { ChevronLeft, Redo2, TriangleAlert, Undo2 } from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useEffect } from 'preact/hooks';
import type { Diagnostic, Mutation } from '../../../bridge/index.ts';
import { Link } from '../router.tsx';
import type { DraftController } from './draft-controller.ts';

const SAVING = { saved: 'Draft saved', unsaved: 'Saving…', failed: 'Not saved' };

interface FrameProps<Draft extends object, Change extends Mutation> {
  title: string;
  back: string;
  controller: DraftController<Draft, Change>;
  diagnostics: Diagnostic[];
  children: ComponentChildren;
}

export function Problems({ part, diagnostics }: { part: string; diagnostics: Diagnostic[] }): ComponentChildren {
  return diagnostics
    .filter((one) => one.part === part)
    .map(({ message }) => (
      <p key={message} class="diagnostic">
        <TriangleAlert size={14} /> {message}
      </p>
    ));
}

/** What both editors share: the save state, the undo history and Publish. */
export function EditorFrame<Draft extends object, Change extends Mutation>(
  props: FrameProps<Draft, Change>,
): JSX.Element {
  const { title, back, controller, diagnostics, children } = props;
  const { past, future } = controller.history.value;
  const version = controller.version.value;
  useEffect(() => {
    const closed = new AbortController();
    const onKey = (event: KeyboardEvent): void => {
      if (!(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== 'z') return;
      event.preventDefault();
      controller[event.shiftKey ? 'redo' : 'undo']();
    };
    const onUnload = (event: Event) => controller.saving.value !== 'saved' && event.preventDefault();
    addEventListener('keydown', onKey, closed);
    addEventListener('beforeunload', onUnload, closed);
    return () => {
      closed.abort();
      void controller.save();
    };
  }, [controller]);
  return (
    <>
      <nav class="back" aria-label="Back">
        <Link to={back}>
          <ChevronLeft size={14} />
          Leave the editor
        </Link>
      </nav>
      <header class="heading editor-heading">
        <h1>{title}</h1>
        <button type="button" title="Undo" disabled={past.length === 0} onClick={() => controller.undo()}>
          <Undo2 size={15} />
        </button>
        <button type="button" title="Redo" disabled={future.length === 0} onClick={() => controller.redo()}>
          <Redo2 size={15} />
        </button>
        <button type="button" class="primary" disabled={diagnostics.length > 0} onClick={() => controller.publish()}>
          Publish
        </button>
        <p class="muted" role="status">
          {version > 0 ? `Version ${version} is live` : 'Never published'} · {SAVING[controller.saving.value]}
          {diagnostics.length > 0 && <span class="diagnostic"> · {diagnostics.length} to fix before publishing</span>}
        </p>
      </header>
      {controller.problem.value && <p role="alert">{controller.problem.value}</p>}
      <div class="editor">{children}</div>
    </>
  );
}
