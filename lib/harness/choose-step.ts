import { type NextStep, nextStep } from '../agent/next-step.ts';
import { compaction } from './compaction.ts';
import { goals } from './goals.ts';
import type { HarnessModule } from './module.ts';
import { queue, steering } from './queue.ts';
import { reports, subAgentLife } from './sub-agents.ts';
import type { Member } from './team.ts';
import { timers } from './timers.ts';

// Each sees what those before it chose.
const MODULES: HarnessModule[] = [subAgentLife, timers, steering, reports, goals, compaction, queue];

export function chooseStep(member: Member, now: number): NextStep {
  return MODULES.reduce((step, module) => module(step, member, now) ?? step, nextStep(member.journal.state));
}
