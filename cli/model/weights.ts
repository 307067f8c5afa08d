import { existsSync } from 'node:fs';
import { rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { toProblem } from '../../lib/domain/failure.ts';
import { HOME } from '../paths.ts';
import { convertToGguf, SOURCE_FILES } from './convert.ts';
import { download } from './download.ts';

export interface EmbeddedModel {
  name: string;
  repository: string;
  /** Absent when the repository holds safetensors, which are converted. */
  gguf?: string;
  contextTokens: number;
}

/** Best first, all under Apache-2.0. The first calls tools well and does not think aloud, which suits a CPU. */
const MODELS: EmbeddedModel[] = [
  {
    name: 'Qwen3-4B-Instruct-2507',
    repository: 'unsloth/Qwen3-4B-Instruct-2507-GGUF',
    gguf: 'Qwen3-4B-Instruct-2507-Q4_K_M.gguf',
    contextTokens: 16_384,
  },
  {
    name: 'SmolLM3-3B',
    repository: 'HuggingFaceTB/SmolLM3-3B',
    contextTokens: 16_384,
  },
];

export function weightsPath({ name }: EmbeddedModel): string {
  return join(HOME, 'models', `${name}.gguf`);
}

/** A converted model's chat template lies beside it. A GGUF file from a hub holds its own. */
export const templatePath = (model: EmbeddedModel): string => `${weightsPath(model)}.jinja`;

async function fetchWeights(model: EmbeddedModel): Promise<void> {
  const path = weightsPath(model);
  const hub = `${process.env.HF_ENDPOINT ?? 'https://huggingface.co'}/${model.repository}/resolve/main`;
  if (model.gguf) return download(`${hub}/${model.gguf}`, path);
  await download(`${hub}/chat_template.jinja`, templatePath(model));
  if (existsSync(path)) return;

  const folder = `${path}.source`;
  for (const file of SOURCE_FILES) await download(`${hub}/${file}`, join(folder, file));
  console.error(`Converting ${model.name} for llama.cpp…`);
  await convertToGguf(folder, `${path}.part`);
  await rename(`${path}.part`, path);
  await rm(folder, { recursive: true });
}

/** The best model that is on this machine or can be fetched. */
export async function obtainModel(): Promise<EmbeddedModel> {
  for (const model of MODELS) {
    try {
      await fetchWeights(model);
      return model;
    } catch (error) {
      console.error(`${model.name} cannot be had: ${toProblem(error).message}.`);
    }
  }
  throw new Error('No embedded model could be downloaded.');
}
