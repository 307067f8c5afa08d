import type { JSX } from 'preact';
import { readSettings } from '../../settings/settings.ts';
import { importSkill, removeSkill } from '../../settings/skills.ts';
import { ActionStatus, useAction } from '../kit/use-action.tsx';
import { applied, ManagedMark, usePolicy, useSettings } from '../kit/use-settings.tsx';
import { ConfirmButton, FileButton } from './form/buttons.tsx';
import { Row, Section } from './form/row.tsx';
import './options.css';

async function importFile(file: File): Promise<string> {
  const imported = importSkill(file);
  await applied(imported);
  const { name, replaced } = await imported;
  return `${replaced ? 'Replaced' : 'Imported'} /${name}.`;
}

export function Skills(): JSX.Element | undefined {
  const skills = useSettings(readSettings)?.skills;
  const policy = usePolicy();
  const action = useAction();
  if (!skills || !policy) return undefined;
  const locked = 'skills' in policy.settings;
  const add = (
    <FileButton action={action} accept=".md,.markdown,.txt" work={importFile}>
      Import SKILL.md
    </FileButton>
  );
  return (
    <Section
      title="Skills"
      help="Instructions that load when they fit the task, or when you type their name."
      action={locked ? <ManagedMark /> : add}
    >
      <ActionStatus action={action} />
      <div class="box">
        <Row label="/handover" help="Built in. Writes up findings, changes, unknown outcomes and open goals." />
        {skills.map(({ name, description, instructions }) => (
          <div key={name} class="skill">
            <Row label={`/${name}`} help={description}>
              {!locked && (
                <ConfirmButton
                  action={action}
                  work={() => applied(removeSkill(name))}
                  question={`Remove /${name}?`}
                  detail="You will need its file to import it again."
                >
                  Remove
                </ConfirmButton>
              )}
            </Row>
            <details>
              <summary>Instructions</summary>
              <pre>{instructions}</pre>
            </details>
          </div>
        ))}
      </div>
    </Section>
  );
}
