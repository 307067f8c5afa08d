import { commandsFor } from '../domain/work/commands.ts';
import { type Skill, workSettingsSchema } from '../domain/work/settings.ts';
import { z } from '../domain/zod.ts';

export const MOST_SKILLS = 20;
/** The first two are the convention's. */
const LONGEST = { name: 64, description: 1024, instructions: 25_000 };

export function tidySkill({ name, description, instructions }: Skill): Skill {
  return {
    name: name
      .trim()
      .toLowerCase()
      .replace(/[\s_]+/g, '-'),
    description: description.trim().replace(/\s+/g, ' '),
    instructions: instructions.trim(),
  };
}

export function faultOf(skill: Skill): string | undefined {
  for (const part of ['name', 'description', 'instructions'] as const) {
    if (!skill[part]) return `This skill has no ${part}.`;
    const [length, limit] = [skill[part].length, LONGEST[part]].map((count) => count.toLocaleString('en'));
    if (skill[part].length > LONGEST[part]) return `Shorten the ${part} from ${length} characters to ${limit}.`;
  }
  if (!/^[a-z\d]+(-[a-z\d]+)*$/.test(skill.name)) {
    return `The name "${skill.name}" may hold only a to z, digits and single hyphens between them.`;
  }
  const isBuiltIn = commandsFor(workSettingsSchema.parse({})).some(({ name }) => name === skill.name);
  return isBuiltIn ? `/${skill.name} is a built-in command. Give the skill another name.` : undefined;
}

export const managedSkillsSchema = z
  .array(workSettingsSchema.shape.skills.unwrap().element.transform(tidySkill))
  .max(MOST_SKILLS, `Give at most ${MOST_SKILLS} skills.`)
  .superRefine((skills, context) => {
    for (const [index, skill] of skills.slice(0, MOST_SKILLS).entries()) {
      const isRepeat = skills.findIndex(({ name }) => name === skill.name) < index;
      const message = isRepeat ? `Two skills are named "${skill.name}".` : faultOf(skill);
      if (message) context.addIssue({ code: 'custom', path: [index], message });
    }
  })
  .default([]);
