import type { Operation } from '../catalog/operation.ts';
import { allowsRole, ruleFor } from '../profiles/rules.ts';
import type { ToolContext } from './define-tool.ts';

/** Why this person is not offered an operation, if they are not. The gate and the console decide what runs. */
export function whyUnusable({ session, identity }: ToolContext, operation: Operation): string | undefined {
  if (operation.access !== 'read' && session.installation.writeMode === 'read_only') {
    return 'this console is set to read only';
  }
  const isAllowed = allowsRole(ruleFor(session.profile, operation), identity.role);
  return isAllowed ? undefined : `the ${identity.role} role cannot use it`;
}
