import { ArrowDown, ArrowUp, Bot, GitBranch, Repeat, Trash2, Wrench } from 'lucide-preact';
import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import {
  allSteps,
  configOf,
  type Diagnostic,
  type Inventory,
  mintStepId,
  type Position,
  type Step,
  type StepConfig,
  type WorkflowMutation,
} from '../../../bridge/index.ts';
import type { WorkflowDefinition } from '../../definitions.ts';
import type { DraftController } from './draft-controller.ts';
import { Problems } from './editor-frame.tsx';
import { blankSteps, StepFields } from './step-fields.tsx';

export type WorkflowController = DraftController<WorkflowDefinition, WorkflowMutation>;

interface ListProps {
  steps: Step[];
  place: Position;
  editing: { controller: WorkflowController; inventory: Inventory; diagnostics: Diagnostic[] };
}

const ICONS = { tool: Wrench, agent: Bot, loop: Repeat, branch: GitBranch };

function detailOf(step: StepConfig): string {
  if (step.type === 'tool') return `${step.connection} · ${step.tool}`;
  if (step.type === 'branch') return step.lanes.length === 1 ? '1 lane' : `${step.lanes.length} lanes`;
  return step.type === 'agent' ? step.agent : step.over;
}

function Summary({ step }: { step: StepConfig }): JSX.Element {
  const Icon = ICONS[step.type];
  return (
    <>
      <Icon size={16} />
      <b>{step.name}</b>
      <small>{detailOf(step)}</small>
    </>
  );
}

/** The steps that a waiting proposal would put here. */
function ghostsAt({ controller }: ListProps['editing'], { parentId, lane = 0, beforeId }: Position): JSX.Element[] {
  return controller.pending.value.flatMap((mutation) => {
    if (!('position' in mutation)) return [];
    const { position, stepId } = mutation;
    if (position.parentId !== parentId || (position.lane ?? 0) !== lane || position.beforeId !== beforeId) return [];
    const moved = allSteps(controller.draft.steps).find(({ step }) => step.id === stepId)?.step;
    const step = mutation.type === 'addStep' ? mutation.step : moved;
    if (!step) return [];
    return (
      <li key={`ghost:${stepId}`} class="ghost" ref={(ghost) => ghost?.scrollIntoView({ block: 'nearest' })}>
        <Summary step={step} />
        <em>Proposed</em>
      </li>
    );
  });
}

function StepCard({ step, steps, place, editing }: ListProps & { step: Step }): JSX.Element {
  const { controller, inventory, diagnostics } = editing;
  const [open, setOpen] = useState(false);
  const stepId = step.id;
  const index = steps.indexOf(step);
  const moveBefore = (at: number) => () =>
    controller.apply({ type: 'moveStep', stepId, position: { ...place, beforeId: steps[at]?.id } });
  const proposed = controller.pending.value.find((one) => 'stepId' in one && one.stepId === stepId);
  return (
    <li class="card step" data-copilot-part={`step:${stepId}`} data-proposed={proposed?.type}>
      <header>
        <button type="button" class="step-title" aria-expanded={open} onClick={() => setOpen(!open)}>
          <Summary step={step} />
        </button>
        <button type="button" title="Move up" disabled={index === 0} onClick={moveBefore(index - 1)}>
          <ArrowUp size={14} />
        </button>
        <button type="button" title="Move down" disabled={step === steps.at(-1)} onClick={moveBefore(index + 2)}>
          <ArrowDown size={14} />
        </button>
        <button type="button" title="Remove" onClick={() => controller.apply({ type: 'removeStep', stepId })}>
          <Trash2 size={14} />
        </button>
      </header>
      <Problems part={`step:${stepId}`} diagnostics={diagnostics} />
      {open && (
        <StepFields
          step={step}
          inventory={inventory}
          onChange={(change) =>
            controller.type({ type: 'updateStep', stepId, step: { ...configOf(step), ...change } as StepConfig })
          }
        />
      )}
      {step.type === 'loop' && <StepList steps={step.steps} place={{ parentId: stepId }} editing={editing} />}
      {step.type === 'branch' &&
        step.lanes.map(({ when, steps: inLane }, lane) => (
          <div key={lane} class="lane">
            <small>When {when}</small>
            <StepList steps={inLane} place={{ parentId: stepId, lane }} editing={editing} />
          </div>
        ))}
    </li>
  );
}

export function StepList(props: ListProps): JSX.Element {
  const { steps, place, editing } = props;
  const { controller, inventory } = editing;
  const blanks = blankSteps(inventory);
  function add(select: HTMLSelectElement): void {
    const step = blanks.find(({ type }) => type === select.value);
    select.value = '';
    if (!step) return;
    controller.apply({ type: 'addStep', stepId: mintStepId(controller.draft.steps, step.type), step, position: place });
  }
  return (
    <ol class="steps">
      {steps.flatMap((step) => [
        ...ghostsAt(editing, { ...place, beforeId: step.id }),
        <StepCard key={step.id} step={step} {...props} />,
      ])}
      {ghostsAt(editing, place)}
      <li>
        <select class="add-step" aria-label="Add a step" onChange={({ currentTarget }) => add(currentTarget)}>
          <option value="">Add a step</option>
          {blanks.map(({ type, name }) => (
            <option key={type} value={type}>
              {name}
            </option>
          ))}
        </select>
      </li>
    </ol>
  );
}
