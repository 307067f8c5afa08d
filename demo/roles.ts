export const ROLES = ['owner', 'admin', 'member', 'approver', 'viewer'] as const;
export type Role = (typeof ROLES)[number];
export type Roles = readonly Role[];

export const ADMINS: Roles = ['owner', 'admin'];
export const MEMBERS: Roles = [...ADMINS, 'member'];
export const APPROVERS: Roles = [...ADMINS, 'approver'];

/** The workspace settings that a member may not change. */
export const ADMINS_SETTINGS = ['logRetentionDays', 'mcpEnabled'];
