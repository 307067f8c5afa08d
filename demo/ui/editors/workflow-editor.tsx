import type { JSX } from 'preact';
import { diagnoseWorkflow, type Inventory, type Trigger } from '../../../bridge/index.ts';
import { inProject } from '../router.tsx';
import { EditorFrame, Problems } from './editor-frame.tsx';
import { Choice, TextField } from './fields.tsx';
import { StepList, type WorkflowController } from './pipeline.tsx';

const TRIGGERS: Record<string, Trigger> = {
  manual: { type: 'manual' },
  schedule: { type: 'schedule', cron: '0 8 * * *' },
  webhook: { type: 'webhook', path: '/hook' },
};

interface WorkflowProps {
  id: string;
  controller: WorkflowController;
  inventory: Inventory;
}

export function WorkflowEditor({ id, controller, inventory }: WorkflowProps): JSX.Element {
  const { name, trigger, steps } = controller.draft;
  const diagnostics = diagnoseWorkflow(controller.draft, inventory);
  const isProposed = controller.pending.value.some(({ type }) => type === 'setTrigger');
  const choose = (type: string) => controller.apply({ type: 'setTrigger', trigger: TRIGGERS[type] ?? trigger });
  const change = (field: object) => controller.type({ type: 'setTrigger', trigger: { ...trigger, ...field } });
  return (
    <EditorFrame title={name} back={inProject('workflows', id)} controller={controller} diagnostics={diagnostics}>
      <div class="card part" data-copilot-part="trigger" data-proposed={isProposed || undefined}>
        <div class="fields">
          <Choice label="Trigger" options={Object.keys(TRIGGERS)} value={trigger.type} onChange={choose} />
          {'cron' in trigger && <TextField label="Cron" value={trigger.cron} onChange={(cron) => change({ cron })} />}
          {'path' in trigger && <TextField label="Path" value={trigger.path} onChange={(path) => change({ path })} />}
        </div>
        <Problems part="trigger" diagnostics={diagnostics} />
      </div>
      <section class="pipeline" aria-label="Pipeline" data-copilot-part="pipeline">
        <StepList steps={steps} place={{}} editing={{ controller, inventory, diagnostics }} />
      </section>
    </EditorFrame>
  );
}
