import { type Unzipped, unzipSync, type Zippable, zipSync } from 'fflate/browser';

// The build puts this in the place of fflate, on which the spreadsheet libraries stand. For a large sheet fflate
// starts a Worker from a blob, which an extension's content security policy forbids, and then waits for it for ever.
export { strFromU8, strToU8, unzipSync, zipSync } from 'fflate/browser';

type Done<Result> = (error: unknown, result?: Result) => void;

function report<Result>(work: () => Result, done: Done<Result>): void {
  Promise.resolve()
    .then(work)
    .then((result) => done(null, result), done);
}

export function zip(files: Zippable, done: Done<Uint8Array>): void {
  report(() => zipSync(files), done);
}

export function unzip(archive: Uint8Array, done: Done<Unzipped>): void {
  report(() => unzipSync(archive), done);
}
