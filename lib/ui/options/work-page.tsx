import type { ComponentType, JSX } from 'preact';
import { counted, sizeInWords } from '../../domain/files/file.ts';
import { changeInstallation, listInstallations, managedFields } from '../../settings/installations.ts';
import type { Settings } from '../../settings/schema.ts';
import { readScriptMilliseconds, readStorageUsed } from '../../store/files.ts';
import { useLiveQuery } from '../kit/use-live-query.ts';
import { usePolicy, useSettings } from '../kit/use-settings.tsx';
import { choices, type Field } from './form/field-row.tsx';
import { FieldsForm, SettingsForm } from './form/fields-form.tsx';
import { Row, Section } from './form/row.tsx';
import { Page, route, Tabs } from './page.tsx';
import { Skills } from './skills.tsx';

function WorkspaceUsage(): JSX.Element {
  const seconds = (useLiveQuery(() => readScriptMilliseconds(Date.now()), []) ?? 0) / 1000;
  const { files = 0, bytes = 0 } = useLiveQuery(readStorageUsed, []) ?? {};
  return (
    <Section title="Workspace use" help="In this browser, over every conversation.">
      <div class="box">
        <Row label="Script time this month">
          {seconds < 120 ? `${seconds.toFixed(1)} s` : `${Math.round(seconds / 60)} min`}
        </Row>
        <Row label="Storage used">{`${sizeInWords(bytes)} in ${counted(files, 'file')}`}</Row>
      </div>
    </Section>
  );
}

function save(change: Partial<Record<string, boolean>>): Promise<unknown> {
  return Promise.all(
    Object.entries(change).map(([id, on]) =>
      changeInstallation(id, { writeMode: on ? 'write_without_asking' : 'ask' }),
    ),
  );
}

function WriteWithoutAsking(): JSX.Element | undefined {
  const installations = useSettings(listInstallations)?.filter(({ writeMode }) => writeMode !== 'read_only');
  const policy = usePolicy();
  if (!policy || !installations?.length) return undefined;
  return (
    <Section title="Write without asking" help="Deletes, secrets and other risky changes still ask.">
      <FieldsForm
        id="write-without-asking"
        fields={installations.map(({ id, name }) => ({ name: id, kind: 'switch', label: name, help: id }))}
        values={Object.fromEntries(
          installations.map(({ id, writeMode }) => [id, writeMode === 'write_without_asking']),
        )}
        locked={installations.map(({ id }) => id).filter((id) => managedFields(policy, id).writeMode)}
        onSave={save}
      />
    </Section>
  );
}

interface WorkTab {
  title: string;
  fields: Field<Settings>[];
  /** What follows the form and is not a plain setting. */
  sections?: ComponentType[];
}

/** A new setting is one line in its schema and one field here. Saving, reset and policy locks follow. */
const WORK_TABS: WorkTab[] = [
  {
    title: 'Instructions',
    fields: [
      {
        name: 'standingInstructions',
        kind: 'paragraph',
        label: 'Standing instructions',
        help: "Followed on every installation, before that installation's own instructions.",
        placeholder: 'Give times in UTC. Answer in French.',
      },
    ],
  },
  {
    title: 'Session',
    fields: [
      {
        name: 'whileWorking',
        kind: 'select',
        label: 'Enter while it works',
        help: 'Queue waits for the run to end. Steer reaches it at its next step.',
        choices: choices({ queue: 'Queue', steer: 'Steer' }),
      },
      {
        name: 'maxOutputTokens',
        kind: 'number',
        label: 'Output limit',
        help: 'Tokens in one reply.',
        placeholder: "The model's own",
      },
      {
        name: 'thinking',
        kind: 'select',
        label: 'Thinking',
        choices: choices({ default: "The model's own", none: 'None', low: 'Low', medium: 'Medium', high: 'High' }),
      },
      {
        name: 'guidedCalls',
        kind: 'select',
        label: 'Guide the model',
        help: 'Holds each call to a schema, and offers only the calls that a message needs.',
        choices: choices({ auto: 'If it is small', on: 'Always', off: 'Never' }),
      },
      { name: 'contextTokens', kind: 'number', label: 'Context size', help: 'Tokens, for a provider that gives none.' },
      { name: 'planFirst', kind: 'switch', label: 'Plan first', help: 'Wait for an approved plan before acting.' },
      { name: 'planCommand', kind: 'switch', label: '/plan', help: 'Asks for a plan first.' },
      { name: 'goalCommand', kind: 'switch', label: '/goal', help: 'Keeps an objective over rounds.' },
      { name: 'compactCommand', kind: 'switch', label: '/compact', help: 'Summarises earlier turns to make room.' },
      {
        name: 'goalCheck',
        kind: 'select',
        label: 'Goal check',
        help: 'What a goal must pass before it counts as complete.',
        choices: choices({ off: 'Off', ledger: 'Run ledger', ledger_and_judge: 'Run ledger and Judge' }),
      },
      { name: 'goalRoundLimit', kind: 'number', label: 'Rounds for a goal' },
      { name: 'goalTokenBudget', kind: 'number', label: 'Tokens for a goal' },
    ],
  },
  {
    title: 'Approvals',
    fields: [
      {
        name: 'unattendedWrites',
        kind: 'switch',
        label: 'Allow unattended writes',
        help: 'Lets changes that need no approval go on while you are away, as after a restart.',
      },
      {
        name: 'injectionGuard',
        kind: 'switch',
        label: 'Prompt-injection guard',
        help: 'Ask first before actions that a record, page or file could trick the model into. Connections that may write without asking still do.',
      },
    ],
    sections: [WriteWithoutAsking],
  },
  {
    title: 'Tools',
    sections: [WorkspaceUsage, Skills],
    fields: [
      {
        name: 'workspace',
        kind: 'switch',
        label: 'Workspace',
        help: 'Files and scripts for each conversation, with no network. Deleted 7 days after their last use.',
      },
      {
        name: 'readScreen',
        kind: 'switch',
        label: 'Read the screen',
        help: 'A last resort where the API has no answer. It shows you the text first, until you allow it on a console.',
      },
      {
        name: 'maskPeople',
        kind: 'switch',
        label: 'Mask people',
        help: 'The model gets stand-ins for email addresses, and for names in saved data. You see the real ones.',
      },
      {
        name: 'questions',
        kind: 'switch',
        label: 'Questions',
        help: 'The copilot may ask you, and wait for the answer.',
      },
      {
        name: 'decisionBrief',
        kind: 'switch',
        label: 'Decision brief',
        help: 'Options, evidence and a recommendation.',
      },
    ],
  },
  {
    title: 'Sub-agents',
    fields: [
      {
        name: 'subAgents',
        kind: 'select',
        label: 'Sub-agents',
        help: 'Each takes a slice of the work, under the same approvals.',
        choices: choices({ off: 'Off', foreground: 'In the foreground', background: 'As background jobs' }),
      },
      { name: 'subAgentLimit', kind: 'number', label: 'Most sub-agents' },
      { name: 'subAgentDepth', kind: 'number', label: 'Depth', help: 'At 1, a sub-agent cannot delegate in turn.' },
    ],
  },
  {
    title: 'Shift',
    fields: [
      {
        name: 'scheduledQuestions',
        kind: 'switch',
        label: 'Scheduled questions',
        help: 'Turning these off pauses them, and deletes none.',
      },
      { name: 'scheduleLimit', kind: 'number', label: 'Most scheduled questions', help: 'On each installation.' },
      { name: 'scheduleTokenLimit', kind: 'number', label: 'Tokens for a run', help: 'For one that starts by itself.' },
      {
        name: 'dailyTokenLimit',
        kind: 'number',
        label: 'Tokens for a day',
        help: 'For all such runs in this browser.',
      },
      { name: 'watchers', kind: 'switch', label: 'Watchers', help: 'Repeat a read until a condition holds.' },
      { name: 'watcherLimit', kind: 'number', label: 'Most watchers', help: 'On each installation.' },
      {
        name: 'investigation',
        kind: 'switch',
        label: 'Investigation',
        help: 'Diagnose new failures, on installations where you ask for it.',
      },
      { name: 'investigationLimit', kind: 'number', label: 'Failures in one look' },
      { name: 'memory', kind: 'switch', label: 'Memory', help: 'Short facts that you have agreed to keep.' },
      { name: 'memoryLimit', kind: 'number', label: 'Most memories', help: 'On each installation.' },
      {
        name: 'teamMemory',
        kind: 'paragraph',
        label: "Your team's memory",
        help: 'A Markdown list, used on every installation.',
      },
    ],
  },
];

export function WorkPage(): JSX.Element {
  const tabs = WORK_TABS.map(({ title, fields, sections = [] }) => ({
    title,
    content: (
      <>
        <SettingsForm fields={fields} />
        {sections.map((More, index) => (
          <More key={index} />
        ))}
      </>
    ),
  }));
  return (
    <Page
      title="Agent harness"
      help="How the copilot works on every installation. A change applies from your next message."
    >
      <Tabs base={['harness']} current={route.value[1]} tabs={tabs} />
    </Page>
  );
}
