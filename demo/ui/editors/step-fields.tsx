import type { JSX } from 'preact';
import type { Inventory, Step, StepConfig } from '../../../bridge/index.ts';
import { Choice, idsOf, TextField } from './fields.tsx';

interface FieldsProps<Kind = Step['type']> {
  step: Extract<Step, { type: Kind }>;
  inventory: Inventory;
  onChange(change: Partial<StepConfig>): void;
}

export function blankSteps({ connections: [connection] = [], agents: [agent] = [] }: Inventory): StepConfig[] {
  const tool = connection?.tools?.[0]?.name ?? '';
  return [
    { type: 'tool', name: 'Call a tool', connection: connection?.id ?? '', tool, arguments: {} },
    { type: 'agent', name: 'Ask an agent', agent: agent?.id ?? '', prompt: '' },
    { type: 'loop', name: 'Loop', over: '' },
    { type: 'branch', name: 'Branch', lanes: [{ when: '' }] },
  ];
}

function ToolFields({ step, inventory, onChange }: FieldsProps<'tool'>): JSX.Element {
  const toolsOf = (connection: string) => inventory.connections?.find(({ id }) => id === connection)?.tools ?? [];
  const tools = toolsOf(step.connection);
  const schema = tools.find(({ name }) => name === step.tool)?.inputSchema;
  const properties = (schema?.properties ?? {}) as Record<string, { type: string }>;
  function setArgument(name: string, text: string): void {
    const { [name]: _, ...others } = step.arguments;
    const value = properties[name]?.type === 'integer' && /^\d+$/.test(text) ? Number(text) : text;
    onChange({ arguments: text === '' ? others : { ...step.arguments, [name]: value } });
  }
  return (
    <>
      <Choice
        label="Connection"
        options={idsOf(inventory.connections)}
        value={step.connection}
        onChange={(connection) => onChange({ connection, tool: toolsOf(connection)[0]?.name ?? '', arguments: {} })}
      />
      <Choice
        label="Tool"
        options={tools.map(({ name }) => name)}
        value={step.tool}
        onChange={(tool) => onChange({ tool, arguments: {} })}
      />
      {Object.keys(properties).map((name) => (
        <TextField
          key={name}
          label={name}
          value={String(step.arguments[name] ?? '')}
          onChange={(text) => setArgument(name, text)}
        />
      ))}
    </>
  );
}

function LaneFields({ step, onChange }: FieldsProps<'branch'>): JSX.Element {
  const lanes = step.lanes.map(({ when }) => ({ when }));
  const canDropLast = lanes.length > 1 && step.lanes.at(-1)?.steps.length === 0;
  return (
    <>
      {lanes.map(({ when }, index) => (
        <TextField
          key={index}
          label={`Lane ${index + 1} runs when`}
          value={when}
          onChange={(typed) => onChange({ lanes: lanes.with(index, { when: typed }) })}
        />
      ))}
      <p>
        <button type="button" onClick={() => onChange({ lanes: [...lanes, { when: '' }] })}>
          Add a lane
        </button>{' '}
        <button type="button" disabled={!canDropLast} onClick={() => onChange({ lanes: lanes.slice(0, -1) })}>
          Remove the last lane
        </button>
      </p>
    </>
  );
}

export function StepFields(props: FieldsProps): JSX.Element {
  const { step, inventory, onChange } = props;
  return (
    <div class="fields">
      <TextField label="Name" value={step.name} onChange={(name) => onChange({ name })} />
      {step.type === 'tool' && <ToolFields {...props} step={step} />}
      {step.type === 'branch' && <LaneFields {...props} step={step} />}
      {step.type === 'loop' && <TextField label="Over" value={step.over} onChange={(over) => onChange({ over })} />}
      {step.type === 'agent' && (
        <>
          <Choice
            label="Agent"
            options={idsOf(inventory.agents)}
            value={step.agent}
            onChange={(agent) => onChange({ agent })}
          />
          <TextField label="Prompt" rows={3} value={step.prompt} onChange={(prompt) => onChange({ prompt })} />
        </>
      )}
      <p class="muted">Later steps use its output as {`{{${step.id}.field}}`}.</p>
    </div>
  );
}
