/**
 * Runs the whole of the public JavaScript suites: `node tools/conformance/ecmascript.js TEST262 PARSER_TESTS`, where
 * those are checkouts of test262 and test262-parser-tests.
 */

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { refusal } from '../lib/eslint.js';
import { filesUnder } from '../lib/packages.js';
import { Tally, earlyErrors, root } from '../lib/product.js';

/** Proposals that bring syntax of their own, and are not yet in the standard. We do read decorators. */
const UNFINISHED = /source-phase-imports|import-defer|export-defer/;

/** What espree says of a fault in a name or a reserved word. */
const ABOUT_A_NAME = /keyword|reserved|already been declared|Binding|Assigning to (eval|arguments)|Argument name|not defined|Duplicate export|Label|as identifier|'arguments'|Private field|lexically bound/i;

const strictCopies = path.join(root, 'target/strict-copies');

/** @typedef {{ file: string, sourceType: string, isValid: boolean }} Case */

/** A test that may run in both modes is a case in each. @param {string} folder @returns {Case[]} */
function test262(folder) {
  const cases = [];
  rmSync(strictCopies, { recursive: true, force: true });
  mkdirSync(strictCopies, { recursive: true });
  for (const file of ['test/language', 'test/annexB/language'].flatMap((part) => filesUnder(path.join(folder, part)))) {
    const text = readFileSync(file, 'utf8');
    const heading = text.match(/\/\*---([^]*?)---\*\//)?.[1];
    if (heading === undefined || file.includes('_FIXTURE') || UNFINISHED.test(heading.match(/^features:.*(\n\s+-.*)*/m)?.[0] ?? '')) continue;
    const flags = heading.match(/^flags:.*/m)?.[0] ?? '';
    const isValid = !/phase:\s*parse/.test(heading);
    if (!flags.includes('onlyStrict')) cases.push({ file, isValid, sourceType: /\bmodule\b/.test(flags) ? 'module' : 'script' });
    if (/\b(module|noStrict|raw)\b/.test(flags)) continue;
    const copy = path.join(strictCopies, path.relative(folder, file).replaceAll(path.sep, '+'));
    writeFileSync(copy, `"use strict";\n${text}`);
    cases.push({ file: copy, isValid, sourceType: 'script' });
  }
  return cases;
}

/** @param {string} folder @param {boolean} isValid @returns {Case[]} */
const parserTests = (folder, isValid) =>
  filesUnder(folder).map((file) => ({ file, isValid, sourceType: file.endsWith('.module.js') ? 'module' : 'script' }));

/** An invalid program counts only if espree refuses it too, and not for the body of a regular expression. */
function judge(tally, suite, cases) {
  const found = earlyErrors(cases);
  for (const { file, sourceType, isValid } of cases) {
    const [error] = found.get(file) ?? [];
    if (isValid) {
      tally.add(`${suite}, valid programs accepted`, file, error && `${error.line}:${error.column}: ${error.message}`);
      continue;
    }
    const reason = refusal(readFileSync(file, 'utf8'), sourceType, { jsx: false });
    if (!reason || reason.startsWith('Invalid regular expression:')) continue;
    tally.add(`${suite}, ${ABOUT_A_NAME.test(reason) ? 'faults in names' : 'other faults'} refused`, file, !error && reason);
  }
}

const [test262Folder, parserTestsFolder] = process.argv.slice(2);
if (!parserTestsFolder) {
  console.error('usage: ecmascript.js TEST262 PARSER_TESTS');
  process.exit(2);
}
const tally = new Tally();
judge(tally, 'test262', test262(test262Folder));
for (const part of ['pass', 'fail', 'early']) judge(tally, `\`${part}\``, parserTests(path.join(parserTestsFolder, part), part === 'pass'));
tally.print();
