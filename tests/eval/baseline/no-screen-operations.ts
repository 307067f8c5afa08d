import { describePointer as describeFully } from '../../../lib/agent/transcript.ts';

export * from '../../../lib/agent/transcript.ts';

export const describePointer = (pointer, before) => describeFully({ ...pointer, operations: [] }, before);
