import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { defineTool, type ToolFactory } from './define-tool.ts';

export const useSkill: ToolFactory = ({ member }) => {
  const skills = member?.team.settings.skills ?? [];
  if (skills.length === 0) return undefined;
  return defineTool({
    name: 'use_skill',
    description: `Load a skill's instructions when it fits the task.\n${skills.map(({ name, description }) => `${name}: ${description}`).join('\n')}`,
    input: z.object({ name: z.string() }),
    prepare({ name }) {
      const skill = skills.find((candidate) => candidate.name === name);
      if (!skill) throw new Failure('bad_input', `The skills are ${skills.map((one) => one.name).join(', ')}.`);
      return { result: { status: 'done', title: `Loaded the skill ${name}`, output: skill.instructions } };
    },
  });
};
