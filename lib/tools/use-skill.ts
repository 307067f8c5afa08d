import { Failure } from '../domain/failure.ts';
import { z } from '../domain/zod.ts';
import { type ToolDefinition, withInput } from './define-tool.ts';

export const useSkill: ToolDefinition = {
  name: 'use_skill',
  traits: { running: 'Loading a skill', isEvidence: false, isPrivate: true },
  offer({ member }) {
    const skills = member?.team.settings.skills ?? [];
    if (skills.length === 0) return undefined;
    return withInput({
      description: `Load a skill's instructions when it fits the task.\n${skills.map(({ name, description }) => `${name}: ${description}`).join('\n')}`,
      input: z.object({ name: z.string() }),
      prepare({ name }) {
        const skill = skills.find((candidate) => candidate.name === name);
        if (!skill) throw new Failure('bad_input', `The skills are ${skills.map((one) => one.name).join(', ')}.`);
        return { result: { status: 'done', title: `Loaded the skill ${name}`, output: skill.instructions } };
      },
    });
  },
};
