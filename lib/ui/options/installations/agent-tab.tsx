import type { JSX } from 'preact';
import { importAgent, pickModel, readCustomization, removeAgent } from '../../../settings/customization.ts';
import { readSettings } from '../../../settings/settings.ts';
import { askWorker } from '../../kit/ask-worker.ts';
import { download } from '../../kit/download.ts';
import { ActionStatus, useAction } from '../../kit/use-action.tsx';
import { useSettings } from '../../kit/use-settings.tsx';
import { ConfirmButton, FileButton } from '../form/buttons.tsx';
import { FieldsForm } from '../form/fields-form.tsx';
import { Row, Section, Warnings } from '../form/row.tsx';

export function AgentTab({ installationId }: { installationId: string }): JSX.Element | undefined {
  const customization = useSettings(() => readCustomization(installationId));
  const settings = useSettings(readSettings);
  const warnings = useSettings(() => askWorker({ type: 'check_agent', installationId }), installationId) ?? [];
  const action = useAction();
  if (!customization || !settings) return undefined;
  const { agent, model, locked } = customization;
  const none = `Default · ${agent?.model ?? settings.defaultModel?.model ?? 'none set'}`;
  return (
    <>
      <FieldsForm
        id={`model:${installationId}`}
        fields={[
          {
            name: 'model',
            kind: 'model',
            none,
            label: 'Model',
            help: "A pick here outranks the agent's model and the default.",
          },
        ]}
        values={{ model }}
        locked={locked.model ? ['model'] : []}
        onSave={(change) => pickModel(installationId, change.model)}
      />
      <Section
        title="Replacement agent"
        help="A JSON definition with its own instructions, model and tools. Its changes ask you just as the built-in's do."
      >
        <Warnings warnings={warnings} />
        <div class="box">
          <Row
            label={agent?.name ?? 'Built-in agent'}
            help={agent ? agent.description : 'No replacement is imported.'}
            locked={locked.instructions}
          >
            <FileButton
              action={action}
              accept=".json"
              disabled={locked.instructions}
              work={async (file) => {
                await importAgent(installationId, file, await askWorker({ type: 'list_reserved_names' }));
                return 'Imported';
              }}
            >
              Import
            </FileButton>
            {agent && (
              <>
                <button
                  type="button"
                  class="button"
                  onClick={() => download(`${agent.name}.json`, JSON.stringify(agent, null, 2), 'application/json')}
                >
                  Export
                </button>
                <ConfirmButton
                  action={action}
                  disabled={locked.instructions}
                  work={() => removeAgent(installationId)}
                  question={`Remove ${agent.name}?`}
                  detail="The built-in agent answers from your next message, with the instructions that you had published."
                >
                  Remove
                </ConfirmButton>
              </>
            )}
          </Row>
          {agent?.tools.map(({ name, description, operationId }) => (
            <Row key={name} label={name} help={description}>
              <code>{operationId}</code>
            </Row>
          ))}
          <ActionStatus action={action} />
        </div>
      </Section>
    </>
  );
}
