import { Download } from 'lucide-preact';
import type { JSX } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import type { LearnedView } from '../../../domain/control-messages.ts';
import type { Access } from '../../../domain/effect.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { download } from '../../kit/download.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { ActionButton, ConfirmButton } from '../form/buttons.tsx';
import { Row, Section } from '../form/row.tsx';

const ACCESS_LABELS: Record<Access, string> = {
  read: 'Only reads',
  write: 'Changes something',
  confirm: 'Always asks',
  hidden: 'Hidden',
};

interface RouteProps {
  learned: LearnedView['routes'][number];
  correct(access: Access): void;
}

function RouteRow({ learned: { route, access, choices, isCorrected, takes }, correct }: RouteProps): JSX.Element {
  const notes = [takes.length > 0 && `Takes ${takes.join(', ')}.`, isCorrected && 'Set by you.'];
  return (
    <Row label={route} help={notes.filter(Boolean).join(' ')}>
      <select
        class="input"
        aria-label={`Access of ${route}`}
        value={access}
        disabled={choices.length < 2}
        onChange={({ currentTarget }) => correct(currentTarget.value as Access)}
      >
        {choices.map((choice) => (
          <option key={choice} value={choice}>
            {ACCESS_LABELS[choice]}
          </option>
        ))}
      </select>
    </Row>
  );
}

function Findings({ view: { apiBase, signing, graphql } }: { view: LearnedView }): JSX.Element {
  const headers = signing.map(({ header, cookie }) => (cookie ? `${header}, from the cookie ${cookie}` : header));
  return (
    <div class="box">
      {apiBase && <Row label="API" help={apiBase} />}
      <Row label="Calls are signed with" help={headers.join('; ') || "The console's cookie alone"} />
      {graphql.paths.length > 0 && (
        <Row label="GraphQL" help={`${graphql.paths.join(', ')}. Named operations seen: ${graphql.operations}.`} />
      )}
    </div>
  );
}

export function LearnedTab({ installationId }: { installationId: string }): JSX.Element {
  const [view, setView] = useState<LearnedView>();
  const action = useAction();
  const load = (): Promise<void> => askWorker({ type: 'review_learned', installationId }).then(setView);
  useEffect(() => {
    action.run(load);
    // The person may have browsed the console in another tab meanwhile.
    const reload = (): void => void load().catch(() => undefined);
    addEventListener('focus', reload);
    return () => removeEventListener('focus', reload);
  }, [installationId]);
  if (!view) return <ActionStatus action={action} />;
  if (!view.isWatched) {
    return <p class="box empty">This console has a profile and a document, so its page's requests are not used.</p>;
  }
  const { routes, signing, graphql, draft } = view;
  const isEmpty = routes.length + signing.length + graphql.paths.length === 0;
  const correct = (route: string, access: Access): void =>
    action.run(() => askWorker({ type: 'correct_learned', installationId, route, access }).finally(load));
  const forget = (): Promise<void> => askWorker({ type: 'forget_learned', installationId }).then(load);
  const save = async (): Promise<void> => download(`${draft.id}.json`, `${JSON.stringify(draft, null, 2)}\n`);
  return (
    <>
      <Section
        title="Learned from the page"
        help="The copilot can repeat the calls that the console's own page makes. It stores their names and types, not their values."
      >
        {isEmpty ? (
          <p class="box empty">Nothing yet. Reload the console, and open the screens that you want help with.</p>
        ) : (
          <Findings view={view} />
        )}
        <div class="cluster">
          <ActionButton action={action} work={save} disabled={routes.length === 0}>
            <Download />
            Export as a draft profile
          </ActionButton>
          <ConfirmButton
            action={action}
            work={forget}
            disabled={isEmpty}
            question="Forget what was learned?"
            detail="Your corrections go too. The copilot learns again as you use the console."
          >
            Forget all
          </ConfirmButton>
          <ActionStatus action={action} />
        </div>
      </Section>
      {routes.length > 0 && (
        <Section title="Operations" help="Where the console's document or profile is stricter, it wins.">
          <div class="box">
            {routes.map((one) => (
              <RouteRow key={one.route} learned={one} correct={(access) => correct(one.route, access)} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
