import { describePointer as describeFully } from '../../../lib/agent/screen-context.ts';

export * from '../../../lib/agent/screen-context.ts';

export const describePointer = (pointer, before) => describeFully({ ...pointer, operations: [] }, before);
