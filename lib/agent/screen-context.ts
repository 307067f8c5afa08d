import type { Pointer } from '../domain/page-messages.ts';

/** The pointer as the model reads it. What `before` already said of screens and operations is not said again. */
export function describePointer(pointer: Pointer, before?: Pointer): string {
  const { screens, operations, ...place } = pointer;
  const isNew = (lines: string[], known?: string[]) => lines.length > 0 && String(lines) !== String(known);
  return [
    JSON.stringify(place),
    ...(isNew(screens, before?.screens) ? [`Screens: ${screens.join(', ')}`] : []),
    ...(isNew(operations, before?.operations) ? ['Operations:', ...operations] : []),
  ].join('\n');
}

export function localTime(now: Date): string {
  const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
  const weekday = now.toLocaleDateString('en', { weekday: 'long' });
  // Swedish dates are the ISO form.
  const clock = now.toLocaleString('sv', { dateStyle: 'short', timeStyle: 'short' });
  const offset = now.toLocaleString('en', { timeZoneName: 'longOffset' }).split('GMT')[1] || '+00:00';
  return `${weekday} ${clock.replace(' ', 'T')}${offset} (${timeZone})`;
}
