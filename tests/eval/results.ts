import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const pathOf = (folder, { set, id }, extension) => join(folder, set, `${id}.${extension}`);

function transcriptPart(event) {
  const { type, reply, call, result, durationMs } = event;
  if (type === 'run_started') return `# Instructions\n${event.run.settings.instructions}`;
  if (type === 'message') return `# Person\n${JSON.stringify(event.pointer, null, 1)}\n${event.text}`;
  if (type === 'tool_step') return `# ${call.name}: ${result.status}\n${result.output}`;
  if (type !== 'model_step') return `# ${type}${event.problem ? `\n${event.problem.message}` : ''}`;
  const calls = reply.toolCalls.map((toolCall) => `${toolCall.name} ${toolCall.arguments}`);
  return [`# Model, ${durationMs} ms`, reply.reasoning, reply.text, ...calls].filter(Boolean).join('\n');
}

export function readResult(folder, task) {
  const path = pathOf(folder, task, 'json');
  return existsSync(path) ? JSON.parse(readFileSync(path, 'utf8')) : undefined;
}

export function forgetResult(folder, task) {
  for (const extension of ['json', 'txt']) rmSync(pathOf(folder, task, extension), { force: true });
}

export function saveResult(folder, task, tried) {
  const result = { formatVersion: 1, id: task.id, ...tried };
  const verdict = `# ${result.missed.length === 0 ? 'Passed' : `Missed: ${result.missed.join('; ')}`}\n`;
  mkdirSync(join(folder, task.set), { recursive: true });
  writeFileSync(pathOf(folder, task, 'txt'), [...result.events.map(transcriptPart), verdict].join('\n\n'));
  // A result is there whole or not at all, wherever the run is interrupted.
  writeFileSync(pathOf(folder, task, 'part'), JSON.stringify(result));
  renameSync(pathOf(folder, task, 'part'), pathOf(folder, task, 'json'));
  return result;
}
