import type { ComponentChildren, JSX } from 'preact';
import {
  type AgentDraft,
  type AgentMutation,
  diagnoseAgent,
  type Inventory,
  type ModelChoice,
  partOf,
} from '../../../bridge/index.ts';
import { inProject } from '../router.tsx';
import type { DraftController } from './draft-controller.ts';
import { EditorFrame, Problems } from './editor-frame.tsx';
import { Choice, idsOf, TextField } from './fields.tsx';

interface AgentProps {
  controller: DraftController<AgentDraft, AgentMutation>;
  inventory: Inventory;
}

function ModelFields({ controller, inventory }: AgentProps): JSX.Element {
  const { model } = controller.draft;
  const field = (name: keyof ModelChoice) => ({
    value: model[name] ?? '',
    onChange: (value: string) =>
      controller.apply({ type: 'setModel', model: { ...model, [name]: value || undefined } }),
  });
  return (
    <div class="fields">
      <Choice label="Preset" options={idsOf(inventory.presets)} {...field('preset')} />
      <Choice label="Model override" blank="None" options={inventory.allowlist ?? []} {...field('override')} />
      <Choice
        label="Reasoning effort"
        blank="Default"
        options={['low', 'medium', 'high']}
        {...field('reasoningEffort')}
      />
    </div>
  );
}

function Context({ controller, inventory, kind }: AgentProps & { kind: 'skill' | 'connection' }): JSX.Element {
  const attached = controller.draft[`${kind}s`];
  return (
    <fieldset class="chips">
      <legend>{kind === 'skill' ? 'Skills' : 'Connections'}</legend>
      {[...new Set([...idsOf(inventory[`${kind}s`]), ...attached])].map((id) => (
        <label key={id}>
          <input
            type="checkbox"
            checked={attached.includes(id)}
            onChange={() =>
              controller.apply({ type: attached.includes(id) ? 'removeContext' : 'addContext', kind, id })
            }
          />
          {id}
        </label>
      ))}
    </fieldset>
  );
}

export function AgentEditor({ id, ...props }: AgentProps & { id: string }): JSX.Element {
  const { controller, inventory } = props;
  const { draft } = controller;
  const diagnostics = diagnoseAgent(draft, inventory);
  const proposed = controller.pending.value.map(partOf);
  const part = (name: string, children: ComponentChildren) => (
    <div class="card part" data-copilot-part={name} data-proposed={proposed.includes(name) || undefined}>
      {children}
      <Problems part={name} diagnostics={diagnostics} />
    </div>
  );
  const setName = (name: string) => controller.type({ type: 'setName', name });
  const setDescription = (description: string) => controller.type({ type: 'setDescription', description });
  const setPersona = (persona: string) => controller.type({ type: 'setPersona', persona });
  return (
    <EditorFrame
      title={draft.name || id}
      back={inProject('agents', id)}
      controller={controller}
      diagnostics={diagnostics}
    >
      {part('name', <TextField label="Name" value={draft.name} onChange={setName} />)}
      {part('description', <TextField label="Description" value={draft.description} onChange={setDescription} />)}
      {part('persona', <TextField label="Persona" rows={6} value={draft.persona} onChange={setPersona} />)}
      {part('model', <ModelFields {...props} />)}
      {part(
        'context',
        <>
          <Context {...props} kind="skill" />
          <Context {...props} kind="connection" />
        </>,
      )}
    </EditorFrame>
  );
}
