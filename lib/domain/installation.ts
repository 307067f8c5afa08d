import { z } from './zod.ts';

export const writeModeSchema = z.enum(['ask', 'write_without_asking', 'read_only']);
export type WriteMode = z.infer<typeof writeModeSchema>;

export const colourSchema = z.enum(['grey', 'blue', 'green', 'amber', 'red', 'purple']);
export type Colour = z.infer<typeof colourSchema>;

export const installationSchema = z.object({
  /** The origin and base path. */
  id: z.string(),
  origin: z.string(),
  /** Empty, or a path with no slash at its end. */
  basePath: z.string(),
  name: z.string(),
  colour: colourSchema,
  enabled: z.boolean(),
  writeMode: writeModeSchema,
  profileId: z.string().optional(),
  /** Absent until a document has been found. */
  documentUrl: z.string().optional(),
  apiBase: z.string().optional(),
});
export type Installation = z.infer<typeof installationSchema>;

/** Who is signed in. With no source of identity the person is `local`. */
export interface Identity {
  person: string;
  role?: string;
  /** What the console says that this person may open, for screens that name a grant. */
  grants?: string[];
}

/** Whose conversations these are, and where. `project` is empty unless the profile makes projects boundaries. */
export const ownerSchema = z.object({ installationId: z.string(), project: z.string(), person: z.string() });
export type Owner = z.infer<typeof ownerSchema>;

export function ownerKey({ installationId, project, person }: Owner): string {
  return JSON.stringify([installationId, project, person]);
}

export function containsUrl({ origin, basePath }: Installation, address: string): boolean {
  const url = URL.parse(address);
  return url?.origin === origin && `${url.pathname}/`.startsWith(`${basePath}/`);
}
