import { Template } from '@huggingface/jinja';
import { expect, test } from 'vitest';
import { SMOLLM2_TEMPLATE } from '../../../cli/model/smollm2-template.ts';

const tools = ['navigate', 'run_script'].map((name) => ({ function: { name } }));
const asked = [
  { role: 'system', content: 'Be brief.' },
  { role: 'user', content: '<screen>\n{}\n</screen>\nWhy?' },
];
const round = (content) => [
  { role: 'assistant', tool_calls: [{ function: { name: 'navigate', arguments: '{}' } }] },
  { role: 'tool', content },
];
const prompt = (...messages) =>
  new Template(SMOLLM2_TEMPLATE).render({ messages: [...asked, ...messages], tools, add_generation_prompt: true });

test('the small model hears only of the tools that it can use and the run offers', () => {
  expect(prompt()).toContain('\nnavigate: ');
  expect(prompt()).not.toMatch(/run_script|\ncall_write_operation: /);
});

test('it may try again after a mistake, and must answer once the console has, or after three tries', () => {
  const mistake = round('There is no operation');
  expect(prompt(...mistake)).toMatch(/assistant\n$/);
  expect(prompt(...round('HTTP 200\n[]'))).toMatch(/Why\?<\|im_end\|>\n<\|im_start\|>assistant\nAnswer:$/);
  expect(prompt(...mistake, ...mistake, ...mistake)).toMatch(/Answer:$/);
});

test('each prompt starts with the one before it', () => {
  const read = round('HTTP 200\n[]');
  const next = [...read, { role: 'assistant', content: 'None.' }, { role: 'user', content: 'Sure?' }];
  expect(prompt(...read).startsWith(prompt())).toBe(true);
  expect(prompt(...next).startsWith(prompt(...read))).toBe(true);
});
