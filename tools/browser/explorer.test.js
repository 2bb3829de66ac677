/** Drives the explorer page in headless Chromium. With `SCREENSHOTS` set to a folder, it also saves pictures there. */

import assert from 'node:assert/strict';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { after, test } from 'node:test';
import { pathToFileURL } from 'node:url';

import { chromium } from 'playwright-core';

import { decafProgram } from '../bench/inputs.js';
import { binary, mustRun, root } from '../lib/product.js';

const folder = mkdtempSync(path.join(tmpdir(), 'resolve-explorer-'));
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? mustRun('which', ['chromium']).stdout.trim() });
after(() => browser.close().then(() => rmSync(folder, { recursive: true })));

/** Opens the report of a text. Any script error or request fails the test. */
async function open(context, name, text, { hash = '', options = [], colorScheme = 'light' } = {}) {
  writeFileSync(path.join(folder, name), text);
  mustRun(binary(), ['report', name, '--output', 'page.html', ...options], { cwd: folder });
  const [page, faults] = [await browser.newPage({ viewport: { width: 1280, height: 640 }, colorScheme }), []];
  const address = pathToFileURL(path.join(folder, 'page.html')).href;
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('request', (request) => request.url().startsWith(address) || faults.push(request.url()));
  context.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(address + hash);
  return page;
}

const example = (name) => [name, readFileSync(path.join(root, 'examples', name))];
const ids = (page, selector) => page.$$eval(selector, (elements) => elements.map((element) => element.id));
const picture = (page, name) => process.env.SCREENSHOTS && page.screenshot({ path: path.join(process.env.SCREENSHOTS, name) });

test('choosing a name draws its lookup, and its proof unfolds to the rules', async (context) => {
  const page = await open(context, ...example('counter.decaf'));
  await page.click('#L13C20');
  assert.equal(await page.textContent('#explanation h2'), 'count is the local variable declared at 10:13');
  assert.deepEqual(await page.locator('.region.searched').allTextContents(), ['1 · the block at 12:24', '2 · method next']);
  assert.deepEqual([await ids(page, 'a.found'), await ids(page, 'a.rejected')], [['L10C13'], ['L2C9']]);
  assert.deepEqual(await ids(page, 'a.sibling'), ['L11C9', 'L12C13', 'L13C20']);
  assert.match(page.url(), /#L13C20$/);
  await page.click('.step > summary');
  assert.match(await page.textContent('.step pre'), /resolves\(use, decl\) <-- found/);
  await picture(page, 'explorer.png');
});

test('the keyboard moves among names, declarations and uses', async (context) => {
  const page = await open(context, ...example('counter.decaf'), { hash: '#L12C13' });
  for (const [key, expected] of [['ArrowRight', 'L13C20'], ['d', 'L10C13'], ['u', 'L11C9'], ['ArrowLeft', 'L10C13']]) {
    await page.keyboard.press(key);
    assert.deepEqual(await ids(page, '#listing .chosen'), [expected]);
  }
});

test('a failed lookup shows its near misses, in either theme', async (context) => {
  const page = await open(context, ...example('mistakes.decaf'), { colorScheme: 'dark' });
  await page.click('#diagnostics a');
  assert.match(await page.textContent('.misses'), /has closed before this use/);
  assert.equal(await page.locator('.region.searched').count(), 3);
  await picture(page, 'dark.png');
  const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
  assert.notEqual(await background(), 'rgb(255, 255, 255)');
  await page.click('#theme');
  assert.equal(await background(), 'rgb(255, 255, 255)');
});

test('source text stays text, and edited rules apply', async (context) => {
  const text = 'f("</script><script>window.broken = 1</script><img src=x> @DATA@ &amp; <!--"); function f() {}';
  const page = await open(context, '<b>.js', text, { hash: '#L1C1', options: ['--rules', 'no-hoisting'] });
  assert.deepEqual([await page.textContent('#L1'), await page.textContent('h1')], [text, '<b>.js']);
  assert.match(await page.textContent('#explanation'), /used before its declaration/);
});

test('a link reaches a name at the end of 10,000 lines', async (context) => {
  const text = decafProgram(10000);
  const page = await open(context, 'large.decaf', text, { hash: `#L${text.split('\n').length - 3}C7` });
  assert.match(await page.textContent('#explanation h2'), /^first is the local variable/);
  assert.ok(await page.$eval('#listing .chosen', (anchor) => anchor.getBoundingClientRect().top < innerHeight));
  const milliseconds = await page.evaluate(async () => {
    const started = performance.now();
    document.querySelector('#L12 a').click();
    await new Promise(requestAnimationFrame);
    return [performance.getEntriesByType('navigation')[0].domContentLoadedEventEnd, performance.now() - started].map(Math.round);
  });
  context.diagnostic(`loading and choosing a name took ${milliseconds.join(' and ')} ms`);
});
