import { CircleAlert, Info } from 'lucide-preact';
import type { JSX } from 'preact';
import type { Cause } from '../../domain/failure.ts';
import { sending } from './state/draft.ts';
import {
  checking,
  checkStatus,
  reportStorageError,
  status,
  stepsWithoutModel,
  storageProblem,
} from './state/status.ts';
import { attempt, refusal } from './state/view.ts';

/** The causes that switch the panel off, each with the options page's button where that is the cure. */
const SWITCHED_OFF: Partial<Record<Cause, { heading: string; settings?: string }>> = {
  unreachable: { heading: 'The console cannot be reached' },
  local_server_down: { heading: 'The local server is not running' },
  signed_out: { heading: 'You are signed out', settings: 'Sign-in settings' },
  person_changed: { heading: 'Someone else is signed in' },
  no_document: { heading: 'The API cannot be used yet', settings: 'Open settings' },
  no_model: { heading: 'The copilot needs a model', settings: 'Set up a model' },
  turned_off: { heading: 'Turned off', settings: 'Open settings' },
  turned_off_by_policy: { heading: 'Turned off by your organization' },
  storage: { heading: 'Storage is full or blocked' },
};

async function checkAgain(): Promise<void> {
  // Only a new load opens a database that was denied.
  if (storageProblem.peek()) return location.reload();
  await checkStatus();
  refusal.value = undefined;
}

/** Said once: that the profile is not for this version, or that a document was refused. */
export function ConsoleNotice(): JSX.Element | null {
  const { installation, notice } = status.value ?? {};
  if (!installation || !notice) return null;
  // The settings bring their schemas, which the panel opens without.
  const dismiss = (): Promise<void> =>
    import('../../settings/installations.ts')
      .then(({ changeInstallation }) => changeInstallation(installation.id, { dismissedNotice: notice }))
      .then(checkStatus, reportStorageError);
  return (
    <div class="panel-problem" data-off="true">
      <Info />
      <div role="status">{notice}</div>
      <div class="panel-actions">
        <button type="button" class="button" onClick={dismiss}>
          Got it
        </button>
      </div>
    </div>
  );
}

/** The panel is of use as it is, so this offers and does not warn. */
function ModelOffer(): JSX.Element {
  return (
    <div class="panel-problem" data-off="offer">
      <Info />
      <div role="status">These checks work without a model. Set one up to ask your own questions and make changes.</div>
      <div class="panel-actions">
        <button type="button" class="button" onClick={() => attempt({ type: 'open_fix', cause: 'no_model' })}>
          Set up a model
        </button>
      </div>
    </div>
  );
}

/** Why the panel is switched off, or why the last request was refused. */
export function ProblemNotice(): JSX.Element | null {
  const problem = storageProblem.value ?? refusal.value ?? status.value?.problem;
  if (!problem || sending.value) return null;
  if (problem === status.value?.problem && stepsWithoutModel.value.length > 0) return <ModelOffer />;
  const off = SWITCHED_OFF[problem.cause];
  return (
    <div class="panel-problem" data-off={off !== undefined}>
      <CircleAlert />
      <div role="alert" data-problem={problem.cause}>
        {off && <strong>{off.heading}</strong>}
        <div>{problem.message}</div>
      </div>
      <div class="panel-actions">
        {off?.settings && (
          <button
            type="button"
            class={problem.cause === 'signed_out' ? 'button' : 'button primary'}
            onClick={() => attempt({ type: 'open_fix', cause: problem.cause })}
          >
            {off.settings}
          </button>
        )}
        {(off || problem === status.value?.problem) && (
          <button type="button" class="button" aria-disabled={checking.value} onClick={checkAgain}>
            {checking.value ? 'Checking…' : 'Check again'}
          </button>
        )}
      </div>
    </div>
  );
}
