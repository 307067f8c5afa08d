import { applySelect } from '../../../lib/catalog/results/shape.ts';
import { toProblem } from '../../../lib/domain/failure.ts';
import { startWithinTokens } from '../../../lib/domain/tokens.ts';

/** Twice the product's limit. With none, one list would overflow a small model's context. */
const RESULT_TOKENS = 4000;

/** The response as it came. `select` still works, since the tool declares it. */
export function shapeResult(data, { select }) {
  try {
    const value = select?.trim() ? applySelect(data, select) : data;
    const text = typeof value === 'string' ? value : (JSON.stringify(value) ?? '');
    const shown = startWithinTokens(text, RESULT_TOKENS);
    return shown === text ? text : `${shown}\n[Cut.]`;
  } catch (error) {
    return toProblem(error).message;
  }
}
