import { toProblem } from '../../domain/failure.ts';
import type { PanelStatus } from '../../domain/panel-messages.ts';
import { runSettingsFor } from '../../settings/run-settings.ts';
import { type Binding, placeOf, requireInstallation, takeSeat } from '../seat.ts';

export async function panelStatus(binding: Binding): Promise<PanelStatus> {
  const status: PanelStatus = { installation: await requireInstallation(binding.installationId) };
  try {
    status.owner = (await placeOf(await takeSeat(binding))).owner;
    await runSettingsFor(status.installation);
  } catch (error) {
    status.problem = toProblem(error);
  }
  return status;
}
