import { z } from '../zod.ts';

export const workspaceSettings = {
  workspace: z.boolean().default(true).describe('Whether each conversation has files and may run scripts on them.'),
  maskPeople: z.boolean().default(true).describe('Put pseudonyms for people and emails in data brought into files.'),
};
