import { Failure } from '../domain/failure.ts';

export function missingFile(name: string, files: readonly { name: string }[]): Failure {
  const names = files.map((file) => file.name).join(', ');
  return new Failure('bad_input', `There is no file ${name}. ${names ? `The files are ${names}.` : 'There are none.'}`);
}
