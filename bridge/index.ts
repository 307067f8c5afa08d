export { connectEditor, type Editor } from './connect.ts';
export { type Diagnostic, diagnoseAgent, diagnoseWorkflow, partOf } from './diagnose.ts';
export type * from './drafts.ts';
export { mutateAgent, mutateWorkflow } from './mutate.ts';
export { BRIDGE_VERSION } from './protocol.ts';
export { allSteps, configOf, mintStepId } from './steps.ts';
