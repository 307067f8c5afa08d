import type { Tool } from '../domain/tool.ts';
import { askPerson } from '../tools/ask-person.ts';
import { callReadOperation } from '../tools/call-read-operation.ts';
import { callWriteOperation } from '../tools/call-write-operation.ts';
import { decisionBrief } from '../tools/decision-brief.ts';
import type { ToolContext, ToolFactory } from '../tools/define-tool.ts';
import { delegate } from '../tools/delegate.ts';
import { describeOperation } from '../tools/describe-operation.ts';
import { listOperations } from '../tools/list-operations.ts';
import { navigate } from '../tools/navigate.ts';
import { proposePlan } from '../tools/propose-plan.ts';
import { setGoal } from '../tools/set-goal.ts';
import { tickPlan } from '../tools/tick-plan.ts';
import { updateGoal } from '../tools/update-goal.ts';
import { useSkill } from '../tools/use-skill.ts';
import { wait } from '../tools/wait.ts';

// The order is part of every request's bytes, which providers cache.
const FACTORIES: ToolFactory[] = [
  listOperations,
  describeOperation,
  callReadOperation,
  callWriteOperation,
  navigate,
  askPerson,
  delegate,
  decisionBrief,
  useSkill,
  setGoal,
  updateGoal,
  wait,
  proposePlan,
  tickPlan,
];

export function toolsFor(context: ToolContext): Tool[] {
  return FACTORIES.flatMap((factory) => factory(context) ?? []);
}
