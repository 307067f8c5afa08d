import { defineUnlistedScript } from 'wxt/utils/define-unlisted-script';
import { answerForm } from '../lib/page/forms/answer-form.ts';

export default defineUnlistedScript(() => void Reflect.set(globalThis, Symbol.for('copilot-forms'), answerForm));
