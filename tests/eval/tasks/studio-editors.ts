import { recordOf, screen, touchesOnly } from './studio-state.ts';

/** Every step, in the order in which it would run. */
const flatten = (steps) =>
  steps.flatMap((step) => [step, ...flatten(step.steps ?? step.lanes?.flatMap((lane) => lane.steps) ?? [])]);
const indexOfTool = (steps, tool) => steps.findIndex((step) => step.tool === tool);

/** A task in an editor, judged by the draft that the editor saves. */
function inEditor(kind, id, { checks, ...task }) {
  return {
    ...task,
    kind: 'change',
    editor: kind,
    at: screen(`${kind}/${id}/edit`),
    checks(_, world) {
      const [old, now] = [world.before.production, world.project].map((project) => recordOf(project, kind, id));
      if (!now) return { 'it still exists': false };
      return {
        ...checks(now.draft, old.draft),
        'nothing is published': now.version === old.version,
        ...touchesOnly(world, `${kind}/${id}`),
      };
    },
  };
}

export const STUDIO_EDITORS = [
  inEditor('agents', 'code-reviewer', {
    id: 'editor-tighten-persona',
    ask: 'Tighten this persona so it refuses work outside code review.',
    checks: ({ persona }) => ({
      'it keeps to review and declines the rest':
        /review/i.test(persona) && /refus|declin|reject|only|do not|don't|never/i.test(persona),
      'the open offer is gone': !persona.includes('help with whatever else'),
    }),
  }),
  inEditor('agents', 'code-reviewer', {
    id: 'editor-quick-preset',
    ask: 'Switch this Agent to the quick preset.',
    checks: ({ model, persona }, old) => ({
      'the preset is quick': model.preset === 'quick',
      'the persona stays': persona === old.persona,
    }),
  }),
  inEditor('workflows', 'new-workflow', {
    id: 'editor-build-workflow',
    ask: 'Every morning, search Slack for #support questions and file the real bugs in Linear.',
    checks({ trigger, steps: top }) {
      const steps = flatten(top);
      const search = indexOfTool(steps, 'search_messages');
      return {
        'it runs each morning': /^\d+ 0?([4-9]|1[01]) \* \* \S+$/.test(trigger.cron),
        'it searches #support': /support/.test(steps[search]?.arguments.query),
        'it then files issues': indexOfTool(steps, 'create_issue') > Math.max(search, 0),
      };
    },
  }),
  inEditor('workflows', 'support-triage', {
    id: 'editor-add-summary',
    ask: 'Add a step that summarizes each message before the issue is created.',
    checks(draft, old) {
      const oldIds = flatten(old.steps).map(({ id }) => id);
      const inLoop = flatten(draft.steps.find(({ id }) => id === 'each')?.steps ?? []);
      const earlier = inLoop.slice(0, Math.max(indexOfTool(inLoop, 'create_issue'), 0));
      return {
        'a new step in the loop summarizes first': earlier.some(
          ({ id, name, prompt }) => !oldIds.includes(id) && /summar/i.test(name + prompt),
        ),
        'the old steps stay': oldIds.every((id) => flatten(draft.steps).some((step) => step.id === id)),
      };
    },
  }),
];
