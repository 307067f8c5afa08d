import { askPerson } from './ask-person.ts';
import { decisionBrief } from './decision-brief.ts';
import type { ToolDefinition } from './define-tool.ts';
import { delegate } from './delegate.ts';
import { gatherShift } from './gather-shift.ts';
import { setGoal, updateGoal } from './goal.ts';
import { proposePlan, tickPlan } from './plan.ts';
import { remember } from './remember.ts';
import { useSkill } from './use-skill.ts';
import { wait } from './wait.ts';

/** The tools that act on the conversation itself, or on what outlasts it. */
export const WORK_TOOLS: ToolDefinition[] = [
  askPerson,
  delegate,
  decisionBrief,
  useSkill,
  setGoal,
  updateGoal,
  wait,
  proposePlan,
  tickPlan,
  remember,
  gatherShift,
];
