import { type ControlRequest, controlRequestSchema } from '../../domain/control-messages.ts';
import { toProblem } from '../../domain/failure.ts';
import { connectModel } from '../../settings/providers.ts';
import { enableTab } from './sites.ts';

function handle(request: ControlRequest): Promise<unknown> {
  switch (request.type) {
    case 'enable_tab':
      return enableTab(request.tabId);
    case 'connect_model':
      return connectModel(request.baseUrl, request.model, { apiKey: request.apiKey });
  }
}

export async function answerControlRequest(message: unknown): Promise<unknown> {
  try {
    return { value: await handle(controlRequestSchema.parse(message)) };
  } catch (error) {
    return { problem: toProblem(error) };
  }
}
