import { diffLines } from 'diff';
import type { JSX } from 'preact';
import { publishInstructions, readCustomization, saveInstructions } from '../../../settings/customization.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { useSettings } from '../../kit/use-settings.tsx';
import { ActionButton, ConfirmButton } from '../form/buttons.tsx';
import { FieldRow } from '../form/field-row.tsx';
import { Row, Section } from '../form/row.tsx';
import { useDraft } from '../form/submit-row.tsx';

function TextDiff({ before, after }: { before: string; after: string }): JSX.Element {
  const whole = [
    { value: before, removed: true, added: false },
    { value: after, removed: false, added: true },
  ];
  const parts = diffLines(`${before}\n`, `${after}\n`, { maxEditLength: 500 }) ?? whole;
  return (
    <pre class="text-block diff">
      {parts.map(({ value, added, removed }, index) => {
        const Part = added ? 'ins' : removed ? 'del' : 'span';
        return <Part key={index}>{value}</Part>;
      })}
    </pre>
  );
}

const HELP = 'They change how the copilot answers, never what it may do. A reply that is running keeps its own.';

export function InstructionsTab({ installationId }: { installationId: string }): JSX.Element | undefined {
  const customization = useSettings(() => readCustomization(installationId));
  const [draft, setDraft] = useDraft<string>(`instructions:${installationId}`);
  const action = useAction();
  if (!customization) return undefined;
  const { instructions, versions, published, agent } = customization;
  const locked = customization.locked.instructions;
  const origin = agent ? `From the agent ${agent.name}` : locked ? 'Instructions' : 'Built-in default';
  const save = async (): Promise<string> => {
    await saveInstructions(installationId, draft ?? '');
    setDraft(undefined);
    return published ? `Saved as version ${versions.length + 1}. Publish it below.` : 'Published';
  };
  return (
    <>
      <div class="box">
        {draft === undefined ? (
          <Row wide label={published ? `Version ${published} is published` : origin} help={HELP} locked={locked}>
            <pre class="text-block">{instructions}</pre>
          </Row>
        ) : (
          <FieldRow
            field={{ kind: 'paragraph', label: 'Instructions', help: HELP }}
            value={draft}
            onChange={(text) => setDraft(String(text))}
          />
        )}
        {!locked && (
          <div class="box-footer cluster">
            {draft !== undefined && (
              <ActionButton primary action={action} work={save}>
                {published ? 'Save as a new version' : 'Save and publish'}
              </ActionButton>
            )}
            <button
              type="button"
              class="button"
              onClick={() => setDraft(draft === undefined ? instructions : undefined)}
            >
              {draft === undefined ? 'Edit' : 'Cancel'}
            </button>
            {published && draft === undefined && (
              <ConfirmButton
                action={action}
                work={() => publishInstructions(installationId, undefined)}
                question={`Go back to the ${agent ? "agent's" : 'built-in'} instructions?`}
                detail="Your versions stay in the history."
              >
                {agent ? "Reset to the agent's" : 'Reset to built-in'}
              </ConfirmButton>
            )}
            <ActionStatus action={action} />
          </div>
        )}
      </div>
      {!locked && versions.length > 0 && (
        <Section title="History" help="Each version is compared with the text that runs now.">
          <div class="box">
            {[...versions.entries()].reverse().map(([index, { text, savedAt }]) => (
              <details key={index} name="version">
                <summary>
                  <span class="row-label">Version {index + 1}</span>
                  <span class="muted grow">
                    {new Date(savedAt).toLocaleString([], { dateStyle: 'medium', timeStyle: 'short' })}
                  </span>
                  {index + 1 === published && (
                    <span class="badge" data-status="finished">
                      Published
                    </span>
                  )}
                </summary>
                <div class="stack version">
                  <TextDiff before={instructions} after={text} />
                  <p>
                    <ActionButton
                      action={action}
                      disabled={index + 1 === published}
                      work={() => publishInstructions(installationId, index + 1)}
                    >
                      Publish version {index + 1}
                    </ActionButton>
                  </p>
                </div>
              </details>
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
