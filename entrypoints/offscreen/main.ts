import { hostJobs } from '../../lib/workspace/jobs/host.ts';

hostJobs();
