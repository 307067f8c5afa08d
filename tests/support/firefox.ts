import { join } from 'node:path';
import puppeteer from 'puppeteer-core';
import { ROOT } from '../../cli/paths.ts';
import { findProgram, runProgram } from '../../cli/programs.ts';

async function findFirefox() {
  const onPath = () => process.env.FIREFOX_PATH ?? findProgram('firefox-esr', 'firefox');
  if (onPath()) return onPath();
  if (process.getuid?.() !== 0) throw new Error('Install Firefox, or set FIREFOX_PATH.');
  await runProgram('apt-get', ['update', '-qq']);
  await runProgram('env', ['DEBIAN_FRONTEND=noninteractive', 'apt-get', 'install', '-y', '-qq', 'firefox-esr']);
  return onPath();
}

/** Headless Firefox, which resolves no name, with the production build just installed. */
export async function launchFirefox() {
  const wxt = join(ROOT, 'node_modules/.bin/wxt');
  await runProgram('env', ['NODE_ENV=production', wxt, 'build', '--browser', 'firefox']);
  const browser = await puppeteer.launch({
    browser: 'firefox',
    executablePath: await findFirefox(),
    defaultViewport: null,
    // Automation cannot click the permission prompt.
    extraPrefsFirefox: { 'extensions.webextOptionalPermissionPrompts': false, 'network.dns.disabled': true },
  });
  await browser.installExtension(join(ROOT, '.output/firefox-mv3'));
  return browser;
}

/** Automation cannot see into an extension's frame in Firefox, so a button there is found by its fill: `[x, y]`. */
export async function findColour(page, colour) {
  const search = async (png, wanted) => {
    const image = await createImageBitmap(new Blob([Uint8Array.fromBase64(png)]));
    const canvas = new OffscreenCanvas(image.width, image.height).getContext('2d');
    canvas.drawImage(image, 0, 0);
    const { data, width } = canvas.getImageData(0, 0, image.width, image.height);
    for (let pixel = 0, run = 0; pixel < data.length / 4; pixel++) {
      run = wanted.every((channel, offset) => data[pixel * 4 + offset] === channel) ? run + 1 : 0;
      if (run === 40) return [pixel % width, Math.floor(pixel / width) + 10];
    }
  };
  return page.evaluate(search, await page.screenshot({ encoding: 'base64' }), colour);
}
