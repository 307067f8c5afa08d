import { browser } from 'wxt/browser';
import type { ControlAnswer, ControlRequest, ControlValue } from '../../domain/control-messages.ts';
import { Failure } from '../../domain/failure.ts';

/** For the popup and the options page. The panel has its own bound port. */
export async function askWorker<Request extends ControlRequest>(
  request: Request,
): Promise<ControlValue<Request['type']>> {
  const answer: ControlAnswer<Request['type']> = await browser.runtime.sendMessage(request);
  if ('problem' in answer) throw new Failure(answer.problem.cause, answer.problem.message);
  return answer.value;
}
