// Whoever tunes the product should not read this file: it holds held-out tasks, with their seeds and answers.
export const HELD_OUT_TASKS = [].map((task) => ({ ...task, heldOut: true }));
