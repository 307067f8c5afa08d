import { hostTasks } from '../../lib/worker/offscreen/host.ts';

hostTasks();
