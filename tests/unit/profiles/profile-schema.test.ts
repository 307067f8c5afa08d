import { execSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { z } from '../../../lib/domain/zod.ts';
import { profileSchema } from '../../../lib/profiles/schema/profile.ts';

test('the published JSON Schema of profiles is current (npm run schemas writes it)', async () => {
  const schema = { title: 'Studio Copilot profile', ...z.toJSONSchema(profileSchema, { io: 'input' }) };
  const formatted = execSync('biome format --stdin-file-path=schema.json', { input: JSON.stringify(schema) });
  await expect(String(formatted)).toMatchFileSnapshot('../../../public/profile.schema.json');
});
