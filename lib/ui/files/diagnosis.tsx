import {
  CircleAlert,
  CircleCheck,
  CircleHelp,
  CircleX,
  Clock,
  FileSearch,
  type LucideIcon,
  RotateCw,
} from 'lucide-preact';
import type { ComponentChildren, JSX } from 'preact';
import { useState } from 'preact/hooks';
import type { Diagnosis, Fact, Subject } from '../../domain/diagnosis.ts';
import { CONTEXT_LABELS, headlineOf, streakOf } from '../../domain/diagnosis-wording.ts';
import type { Health } from '../../domain/health.ts';
import { aboutText, type Earlier } from '../../domain/memory.ts';
import { OUTCOME_WORDS } from '../../domain/receipt.ts';
import { IconButton } from '../panel/icon-button.tsx';
import { CodeBlock, Link } from '../panel/markdown/markdown.tsx';
import { act } from '../panel/state/view.ts';
import { Dialog } from './frame.tsx';
import './diagnosis.css';

const ICONS: Record<Diagnosis['verdict'], LucideIcon> = {
  failed: CircleX,
  stuck: CircleAlert,
  waiting: Clock,
  running: Clock,
  succeeded: CircleCheck,
  cancelled: CircleHelp,
  no_run: CircleHelp,
  unknown: CircleHelp,
};

const when = (time: string): string =>
  new Date(time).toLocaleString(undefined, { month: 'short', day: 'numeric', hour: 'numeric', minute: '2-digit' });

const Linked = ({ url, children }: { url?: string; children: string }): JSX.Element =>
  url ? <Link href={url}>{children}</Link> : <span>{children}</span>;

function Named({
  subject: { name, url },
  notes,
}: {
  subject: Subject;
  notes: (string | false | undefined)[];
}): JSX.Element {
  return (
    <>
      <Linked url={url}>{name}</Linked> <span class="muted diagnosis-notes">{notes.filter(Boolean).join(' · ')}</span>
    </>
  );
}

const capitalised = (noun: string): string => noun.charAt(0).toUpperCase() + noun.slice(1);

interface Reads {
  /** The button that shows a read. */
  source(read: number | undefined, what: string): JSX.Element | false;
  row(label: string, fact: Pick<Fact, 'read'>, children: ComponentChildren): JSX.Element;
  dialog?: JSX.Element;
}

/** Links each fact of a card to the read that it came from. */
function useReads(reads: Diagnosis['reads']): Reads {
  const [opened, setOpened] = useState<number>();
  const shown = opened === undefined ? undefined : reads[opened];
  const source: Reads['source'] = (read, what) =>
    read !== undefined && (
      <IconButton icon={FileSearch} label={`Show the read behind: ${what}`} onClick={() => setOpened(read)} />
    );
  const row: Reads['row'] = (label, { read }, children) => (
    <div data-fact={label}>
      <dt>{label}</dt>
      <dd>
        <span>{children}</span>
        {source(read, label)}
      </dd>
    </div>
  );
  const dialog = shown && (
    <Dialog title="The read behind this" onClose={() => setOpened(undefined)}>
      <div class="diagnosis-read">
        <CodeBlock label="Request" text={`${shown.route}\n${shown.request}`} />
        <CodeBlock label="Result" text={shown.result} />
      </div>
    </Dialog>
  );
  return { source, row, dialog };
}

function earlierRows({ sightings, more, memories }: Earlier, row: Reads['row']): JSX.Element[] {
  const seen = sightings.flatMap(({ conversationId, at, name, url, isSameRun, changes, changeCount }) => [
    row(
      'Seen before',
      {},
      <>
        <Linked url={url}>{isSameRun ? 'This same run' : name}</Linked>{' '}
        <button
          type="button"
          class="thread-link"
          title="Open that conversation"
          onClick={() => act({ kind: 'show', conversationId })}
        >
          {when(new Date(at).toISOString())}
        </button>
        {changeCount === 0 && <span class="muted"> The copilot changed nothing then.</span>}
      </>,
    ),
    ...changes.map(({ sentence, outcome }) =>
      row(
        'Done then',
        {},
        <>
          {sentence} <span class="badge">{OUTCOME_WORDS[outcome]}</span>
        </>,
      ),
    ),
    ...(changeCount > changes.length ? [row('Done then', {}, `${changeCount - changes.length} more`)] : []),
  ]);
  const remembered = memories.map(({ text, about, isTeams }) =>
    row(
      isTeams ? 'Team memory' : 'Memory',
      {},
      <>
        {text} {about && <span class="muted">{aboutText(about)}</span>}
      </>,
    ),
  );
  return [...seen, ...(more > 0 ? [row('Seen before', {}, `${more} more`)] : []), ...remembered];
}

interface DiagnosisProps {
  diagnosis: Diagnosis;
  earlier?: Earlier;
  onRerun?(): void;
}

export function DiagnosisCard({ diagnosis, earlier, onRerun }: DiagnosisProps): JSX.Element {
  const { verdict, definition, run, step, attempt, cause, context, since, lastGood, differences, sourceDiff, reads } =
    diagnosis;
  const { source, row, dialog } = useReads(reads);
  const Icon = ICONS[verdict];

  const subjectRow = (label: string, subject: Subject, ...notes: (string | false | undefined)[]): JSX.Element =>
    row(label, subject, <Named subject={subject} notes={[...notes, subject.at && when(subject.at)]} />);
  const factRow = (label: string, fact: Fact): JSX.Element =>
    row(label, fact, <Linked url={fact.url}>{fact.text}</Linked>);
  const tried = attempt !== undefined && `attempt ${attempt}`;

  return (
    <figure class="published diagnosis" data-published="diagnosis" data-verdict={verdict}>
      <figcaption>
        <Icon />
        <strong>{headlineOf(diagnosis)}</strong>
      </figcaption>
      {cause.length > 0 && (
        <ul aria-label="Cause">
          {cause.map(({ text, url, read }, index) => (
            <li key={index} data-cause>
              {verdict === 'failed' ? <code>{text}</code> : <Linked url={url}>{text}</Linked>}
              {source(read, 'Cause')}
            </li>
          ))}
        </ul>
      )}
      {diagnosis.isGuess && <p class="muted">This is a possible cause. The log does not prove it.</p>}
      {cause.length === 0 && verdict === 'failed' && <p class="muted">Neither its log nor its record says why.</p>}
      <dl>
        {definition && subjectRow(capitalised(definition.noun), definition)}
        {run &&
          subjectRow(
            definition ? 'Latest run' : capitalised(run.noun),
            run,
            verdict !== 'failed' && run.state,
            !step && tried,
          )}
        {step &&
          subjectRow(
            verdict === 'failed' ? 'Failed first' : capitalised(step.noun),
            { ...step, at: undefined },
            verdict !== 'failed' && step.state,
            tried,
          )}
        {context.map((fact) => factRow(CONTEXT_LABELS[fact.role], fact))}
        {since && since.count > 1 && subjectRow('Failing since', since.first, streakOf(since))}
        {lastGood && subjectRow('Last good run', lastGood)}
        {lastGood === null && row('Last good run', {}, 'None')}
        {differences.map((fact) => factRow('Changed', fact))}
        {sourceDiff &&
          row(
            'Code changed',
            sourceDiff,
            sourceDiff.text.split('\n').map((line, index) => (
              <code key={index} data-sign={line.charAt(0)}>
                {line.replace(/^([+-]) +/, '$1 ')}
              </code>
            )),
          )}
        {earlier && earlierRows(earlier, row)}
        {diagnosis.unchecked.map((fact) => factRow('Could not check', fact))}
      </dl>
      {diagnosis.rerun.length > 0 && (
        <footer>
          <button type="button" class="button" disabled={!onRerun} onClick={onRerun}>
            <RotateCw />
            Rerun
          </button>
        </footer>
      )}
      {dialog}
    </figure>
  );
}

const FIRST_FACTS = 3;

interface GroupProps extends Pick<Reads, 'source'> {
  name: string;
  facts: Fact[];
  more?: number;
  /** How many are shown at first. */
  first?: number;
}

function Group({ name, facts, more = 0, first = FIRST_FACTS, source }: GroupProps): JSX.Element {
  // A button that stands for one fact would take the room of that fact.
  const [isWhole, setWhole] = useState(facts.length <= first + 1);
  return (
    <>
      <p class="diagnosis-group">{name}</p>
      <ul aria-label={name}>
        {(isWhole ? facts : facts.slice(0, first)).map(({ text, url, read }, index) => (
          <li key={index}>
            <Linked url={url}>{text}</Linked>
            {source(read, text)}
          </li>
        ))}
      </ul>
      {!isWhole && (
        <button type="button" class="thread-link" onClick={() => setWhole(true)}>
          {facts.length + more - first} more
        </button>
      )}
      {isWhole && more > 0 && <p class="muted">and {more} more</p>}
    </>
  );
}

export function HealthCard({ title, health }: { title: string; health: Health }): JSX.Element {
  const { problems, unchecked, fine, reads } = health;
  const { source, dialog } = useReads(reads);
  const verdict = problems.length > 0 ? 'stuck' : unchecked.length > 0 ? 'unknown' : 'succeeded';
  const Icon = ICONS[verdict];
  return (
    <figure class="published diagnosis" data-published="health" data-verdict={verdict}>
      <figcaption>
        <Icon />
        <strong>{title}</strong>
      </figcaption>
      {problems.map((problem, index) => (
        <div key={index} class="diagnosis-facts" data-problems>
          <Group {...problem} source={source} />
        </div>
      ))}
      {unchecked.length > 0 && (
        <div class="diagnosis-facts" data-unchecked>
          <Group name="Could not check" facts={unchecked} source={source} />
        </div>
      )}
      {fine.length > 0 && (
        <div class="diagnosis-facts" data-fine>
          <Group name="Nothing found" facts={fine} first={fine.length} source={source} />
        </div>
      )}
      {dialog}
    </figure>
  );
}
