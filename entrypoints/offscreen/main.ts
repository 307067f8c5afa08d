import { hostErrands } from '../../lib/connections/errands/host.ts';
import { hostJobs } from '../../lib/workspace/jobs/host.ts';

hostJobs();
hostErrands();
