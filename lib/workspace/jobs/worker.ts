import { toProblem } from '../../domain/failure.ts';
import type { Job, JobAnswer, JobResult } from './job.ts';

declare const FileReaderSync: new () => { readAsText(blob: Blob): string };

async function perform(job: Job): Promise<JobResult<Job>> {
  if (job.kind === 'parse') return (await import('../added/read-added.ts')).readAdded(job);
  const { runScript } = await import('./run-script.ts');
  return runScript(job, (content) => new FileReaderSync().readAsText(content));
}

addEventListener('message', async ({ data, ports }: MessageEvent<Job>) => {
  const answer: JobAnswer = await perform(data).then(
    (result) => ({ result }),
    (error) => ({ problem: toProblem(error) }),
  );
  ports[0]?.postMessage(answer);
});
