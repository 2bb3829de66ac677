/** Runs a public test suite: `node tools/conformance/suite.js stanford|decaf|test262 FOLDER`. */

import { readFileSync } from 'node:fs';
import path from 'node:path';

import { LATE_CODES, Tally, errors, manifest, rows } from '../lib/product.js';

/** What a half-finished checker reports: conflicts, signatures, and undeclared types in declarations. */
function isDeclarationError(error) {
  if (['conflict', 'override-signature'].includes(error.rule)) return true;
  const wantsType = / (type|class|interface) (named|is needed)/.test(error.message);
  if (!['undeclared-name', 'unsuitable-name'].includes(error.rule) || !wantsType) return false;
  const before = readFileSync(error.file).subarray(0, error.byte).toString('latin1');
  return !/(\bnew\s+|\bNew\s*\(\s*|\bNewArray\s*\([^;]*,\s*)$/.test(before.slice(-200));
}

/** @param {string} folder @param {Tally} tally */
function stanford(folder, tally) {
  for (const { program, expect, expected_output: output, origin, variant } of manifest(folder)) {
    const file = path.join(folder, program);
    const all = rows(['--lang', 'decaf-stanford', file]);
    let found = all.filter((row) => row.severity === 'error');
    const text = output === '-' ? '' : readFileSync(path.join(folder, output), 'latin1');
    let expected = [...text.matchAll(/\*\*\* Error line (\d+)/g)].map((match) => Number(match[1]));
    if (expect === 'parses') found = found.filter((error) => error.code === 'syntax');
    if (expect === 'syntax-error') [found, expected] = [found.filter((error) => error.code === 'syntax').slice(0, 1), expected.slice(0, 1)];
    else if (variant.includes('checkpoint')) found = found.filter(isDeclarationError);
    const [ours, theirs] = [found.map((error) => error.line), expected].map((lines) => lines.sort((a, b) => a - b).join(' '));
    const lacksWarning = expect === 'no-main' && !all.some((row) => row.code === 'missing-main');
    tally.add(`${origin} cases`, program, lacksWarning ? 'no warning about main' : ours !== theirs && `lines [${ours}], expected [${theirs}]`);
  }
}

/** The labels follow Wyoming's block scopes. @param {string} folder @param {Tally} tally */
function decaf(folder, tally) {
  for (const { program, expect } of manifest(folder).filter((row) => row.expect !== 'unlabelled')) {
    const codes = errors(['--lang', 'decaf', '--rules', 'block-scopes', path.join(folder, program)]).map((error) => error.code);
    const verdict = codes.length === 0 ? 'clean' : codes.join() === 'missing-main' ? 'no-main' : codes.includes('syntax') ? 'syntax-error' : 'errors';
    // A program labelled `errors` may have a lexical error among them.
    const agrees = verdict === expect || (expect === 'errors' && codes.some((code) => !['syntax', 'missing-main'].includes(code)));
    tally.add('labelled programs', program, !agrees && `${verdict}, expected ${expect}`);
  }
}

/** @param {string} folder @param {Tally} tally */
function test262(folder, tally) {
  const cases = manifest(folder).map(({ file }) => path.join(folder, file));
  const check = (type, extension) => errors(['--source-type', type, ...cases.filter((file) => file.endsWith(extension))]);
  const early = [...check('script', '.js'), ...check('module', '.mjs')].filter((error) => !LATE_CODES.includes(error.code));
  const byFile = Map.groupBy(early, (error) => error.file);
  for (const file of cases) {
    const found = byFile.get(file) ?? [];
    const group = path.basename(path.dirname(file));
    if (group === 'accept') tally.add(group, file, found[0]?.message);
    else tally.add(group, file, !found.some((error) => error.code !== 'syntax') && (found[0]?.message ?? 'no early error'));
  }
}

const [name, folder] = process.argv.slice(2);
const suite = { stanford, decaf, test262 }[name];
if (!suite || !folder) {
  console.error('usage: suite.js stanford|decaf|test262 FOLDER');
  process.exit(2);
}
const tally = new Tally();
suite(folder, tally);
tally.print();
