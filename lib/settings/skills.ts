import yaml from 'js-yaml';
import { Failure } from '../domain/failure.ts';
import { decodeFile } from '../domain/files/decode.ts';
import { isJsonObject } from '../domain/json.ts';
import type { Skill } from '../domain/work/settings.ts';
import { readSettings, saveSettings } from './settings.ts';
import { faultOf, MOST_SKILLS, tidySkill } from './skill-rules.ts';

const MOST_BYTES = 100_000;
const FRONT_MATTER = /^---[ \t]*\n(.*?)^---[ \t]*$(.*)/ms;

const refuse = (reason: string): Failure => new Failure('bad_input', reason);

function readFields(frontMatter: string): Map<string, string> {
  try {
    // This schema leaves every value as text, so that `name: 404` is a name.
    const fields = yaml.load(frontMatter.replaceAll('\u00A0', ' '), { schema: yaml.FAILSAFE_SCHEMA });
    const entries = Object.entries(isJsonObject(fields) ? fields : {});
    return new Map(entries.map(([key, value]) => [key.toLowerCase(), typeof value === 'string' ? value : '']));
  } catch (error) {
    const { reason, mark } = error as yaml.YAMLException;
    const place = mark ? ` at its line ${mark.line + 1}` : '';
    throw refuse(`The front matter is not YAML${place} (${reason}). Put a value that holds a colon in quotes.`);
  }
}

export function parseSkill(saved: string): Skill {
  if (/[\0\uFFFD]/.test(saved)) throw refuse('This file is not text in UTF-8. Save it as UTF-8.');
  const text = saved.replace(/\r\n?/g, '\n').trim();
  const [, frontMatter, body = ''] = (text.startsWith('---') && FRONT_MATTER.exec(text)) || [];
  if (frontMatter === undefined) {
    throw refuse('A SKILL.md file starts with its name and description between two lines of ---.');
  }
  const fields = readFields(frontMatter);
  const skill = tidySkill({
    name: fields.get('name') ?? '',
    description: fields.get('description') ?? '',
    instructions: body,
  });
  const fault = faultOf(skill);
  if (fault) throw refuse(fault);
  return skill;
}

/** A skill takes the place of the one with its name. */
export async function importSkill(file: Blob): Promise<{ name: string; replaced: boolean }> {
  if (file.size > MOST_BYTES) throw refuse(`This file is over ${MOST_BYTES / 1000} kB, too large for a skill.`);
  const skill = parseSkill((await decodeFile(file)).text);
  const { skills } = await readSettings();
  const others = skills.filter(({ name }) => name !== skill.name);
  if (others.length >= MOST_SKILLS) throw refuse(`There are ${MOST_SKILLS} skills already. Remove one first.`);
  await saveSettings({ skills: [...others, skill].sort((a, b) => a.name.localeCompare(b.name)) });
  return { name: skill.name, replaced: others.length < skills.length };
}

export async function removeSkill(name: string): Promise<void> {
  const { skills } = await readSettings();
  await saveSettings({ skills: skills.filter((skill) => skill.name !== name) });
}
