import '../../support/managed-storage.ts';
import { expect, test } from 'vitest';
import { parsePolicy } from '../../../lib/settings/policy.ts';
import { readSettings } from '../../../lib/settings/settings.ts';
import { importSkill, parseSkill, removeSkill } from '../../../lib/settings/skills.ts';
import { setPolicy } from '../../support/managed-storage.ts';

const saved = (name = 'late-jobs', body = '# Steps\n\n---\nOldest first.') =>
  `---\nname: ${name}\ndescription: Sort the late jobs.\n---\n${body}\n`;
const SKILL = { name: 'late-jobs', description: 'Sort the late jobs.', instructions: '# Steps\n\n---\nOldest first.' };
const importing = (text) => importSkill(new Blob([text]));

test.each([
  ['cleanly', saved()],
  ['on Windows', `\uFEFF${saved().replaceAll('\n', '\r\n')}`],
  ['with blank lines and trailing spaces', `\n\n${saved().replace('---\n', '--- \n\n')}\n\n`],
  ['with capitals and a space in its name', saved('Late Jobs').replace('name', 'Name')],
  ['from a web page', saved().replaceAll(': ', ':\u00A0')],
  ['with a folded description', saved().replace('Sort the', '>\n  Sort the\n ')],
  ['with fields that are not used', saved().replace('name', 'metadata:\n  version: 1.0\nallowed-tools: Read\nname')],
])('a skill saved %s is read the same', (_how, text) => {
  expect(parseSkill(text)).toEqual(SKILL);
});

test.each([
  ['no front matter', '# Steps', 'between two lines of ---'],
  ['a bare colon', saved().replace('Sort', 'Use when: sort'), /line 2.*colon in quotes/],
  ['no name', saved(''), 'no name'],
  ['no instructions', saved('late', ''), 'no instructions'],
  ['a path for a name', saved('a/b'), 'only a to z'],
  ["a command's name", saved('Plan'), '/plan is a built-in command'],
  ['long instructions', saved('late', 'a'.repeat(25_001)), 'from 25,001 characters to 25,000'],
  ['no text', Buffer.from([137, 80, 78, 71, 0, 0, 0, 13]), 'not text'],
  ['too many bytes', 'a'.repeat(100_001), 'over 100 kB'],
])('a file with %s is refused with the cause', async (_what, text, cause) => {
  await expect(importing(text)).rejects.toThrow(cause);
  expect((await readSettings()).skills).toEqual([]);
});

test.each([
  ['UTF-16', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['Windows-1252', (text) => Buffer.from(text, 'latin1')],
])('a skill saved as %s keeps its letters', async (_, encode) => {
  await importing(encode(saved('late', 'Köln first.')));
  expect((await readSettings()).skills[0].instructions).toBe('Köln first.');
});

test('a skill replaces the one with its name, even at the limit, and can be removed', async () => {
  for (let index = 0; index < 20; index++) await importing(saved(`${index}`));
  await expect(importing(saved())).rejects.toThrow('20 skills already');
  expect(await importing(saved('0', 'Newer.'))).toEqual({ name: '0', replaced: true });
  await removeSkill('1');
  const { skills } = await readSettings();
  expect([skills.length, skills[0].instructions, skills[1].name]).toEqual([19, 'Newer.', '10']);
});

test("the organization's skills can be neither added to nor removed", async () => {
  setPolicy({ skills: [SKILL] });
  await expect(importing(saved('mine'))).rejects.toThrow('set by your organization');
  await expect(removeSkill(SKILL.name)).rejects.toThrow('set by your organization');
});

test.each([
  [[{ ...SKILL, name: 'Plan' }], 'skills[0]: /plan is a built-in command'],
  [[{ ...SKILL, name: 'a/b' }], 'only a to z'],
  [[{ ...SKILL, description: ' ' }], 'no description'],
  [[{ ...SKILL, instructions: 'a'.repeat(25_001) }], 'from 25,001 characters to 25,000'],
  [[SKILL, { ...SKILL, name: 'Late Jobs' }], 'skills[1]: Two skills are named "late-jobs"'],
  [Array.from({ length: 21 }, (_, index) => ({ ...SKILL, name: `${index}` })), 'at most 20'],
  [[{ name: 'late' }, null], 'skills[0].description'],
])("the organization's skills meet the same rules as the person's own (%#)", (skills, cause) => {
  const { problems, settings } = parsePolicy({ skills });
  expect([problems[0], settings]).toEqual([expect.stringContaining(cause), { enabled: false }]);
});

test("the name of an organization's skill is tidied so that it can be typed as a command", () => {
  expect(parsePolicy({ skills: [{ ...SKILL, name: ' Late Jobs' }] }).settings.skills).toEqual([SKILL]);
});
