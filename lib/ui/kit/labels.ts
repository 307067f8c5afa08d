import type { WriteMode } from '../../domain/installation.ts';
import type { RunStatus } from '../../domain/run.ts';

export const WRITE_MODE_LABELS: Record<WriteMode, string> = {
  ask: 'Ask',
  write_without_asking: 'Write without asking',
  read_only: 'Read only',
};

export const RUN_STATUS_LABELS: Record<RunStatus, string> = {
  going: 'Answering',
  waiting: 'Waiting for you',
  paused: 'Paused',
  finished: 'Finished',
  goal_complete: 'Goal complete',
  goal_blocked: 'Goal blocked',
  round_limit: 'Round limit reached',
  failed: 'Failed',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
};
