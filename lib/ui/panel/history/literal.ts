/** Text that was not written as Markdown stays text in a viewer. */
export function literal(text: string): string {
  return text.replace(/[\\`*_[\]<>#&]/g, '\\$&');
}
