/** Throws unless every call is followed at once by its one result, and the request ends with something to answer. */
export function checkWellFormed(messages) {
  let unanswered = new Set();
  if (messages[0]?.role !== 'user') throw new Error('The request does not start with the person.');
  for (const message of messages) {
    if (message.role === 'tool') {
      if (!unanswered.delete(message.callId)) throw new Error(`The result of ${message.callId} has no call.`);
    } else if (unanswered.size > 0) throw new Error(`${[...unanswered]} has no result.`);
    else unanswered = new Set(message.toolCalls?.map(({ id }) => id));
  }
  if (unanswered.size > 0 || messages.at(-1).role === 'assistant') throw new Error('The request ends with the model.');
}
