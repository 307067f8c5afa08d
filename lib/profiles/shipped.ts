import { type Profile, profileSchema } from './schema/profile.ts';

const files = import.meta.glob('./consoles/*.json', { eager: true, import: 'default' });

export const shippedProfiles: Profile[] = Object.values(files).map((file) => profileSchema.parse(file));
