import { readAdded } from '../../lib/workspace/added/read-added.ts';
import { runScript } from '../../lib/workspace/jobs/run-script.ts';

/** The real jobs, in this thread instead of the offscreen document's Workers. */
export async function runJob(job, _signal, seconds = 10) {
  if (job.kind === 'parse') return readAdded(job);
  const texts = new Map(await Promise.all(job.files.map(async ({ content }) => [content, await content.text()])));
  // A file that the script has just written cannot be read back here, since Node reads a blob only asynchronously.
  return runScript(job, (content) => texts.get(content), seconds);
}
