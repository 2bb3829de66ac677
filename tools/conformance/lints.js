/**
 * Compares four lints with ESLint's: `node tools/conformance/lints.js [SOURCE_TYPE PATH]`. Without arguments it reads the
 * pinned packages. A finding about a variable is known by the place of its first declaration, wherever each tool shows it.
 */

import { readFileSync } from 'node:fs';
import path from 'node:path';

import { Linter } from 'eslint';

import { byteOffsets } from '../lib/eslint.js';
import { corpus, filesUnder } from '../lib/packages.js';
import { Tally, root, rows } from '../lib/product.js';

/** Our code for each of ESLint's rules. */
const CODES = { 'no-unused-vars': 'unused', 'no-shadow': 'shadowing', 'prefer-const': 'prefer-const', 'no-loop-func': 'no-loop-func' };

/** @param {string} file @param {string} sourceType @returns {Set<string>} */
function theirs(file, sourceType) {
  // A BOM, and the comments that switch rules on and off, give way to as many other bytes.
  const text = readFileSync(file, 'utf8').replace(/^\ufeff/, '   ').replaceAll(/(?<=\/[/*]\s*)eslint(?!-env)/g, 'ESLINT');
  const linter = new Linter({ cwd: path.dirname(file) });
  const messages = linter.verify(text, {
    languageOptions: { sourceType, parserOptions: { ecmaFeatures: { jsx: true } } },
    rules: { 'no-unused-vars': 1, 'no-shadow': [1, { hoist: 'all' }], 'prefer-const': 1, 'no-loop-func': 1 },
  });
  const [source, bytes] = [linter.getSourceCode(), byteOffsets(text)];
  const references = source.scopeManager.scopes.flatMap((scope) => scope.references);
  const declarations = new Map(references.map(({ identifier, resolved }) => [identifier.range[0], resolved?.identifiers[0]?.range[0]]));
  const findings = new Set();
  for (const { ruleId, line, column } of messages.filter((message) => message.ruleId in CODES)) {
    let start = source.getIndexFromLoc({ line, column: column - 1 });
    if (ruleId === 'no-loop-func') start = source.getIndexFromLoc({ line, column: 0 });
    else if (ruleId !== 'no-shadow') start = declarations.get(start) ?? start;
    findings.add(`${CODES[ruleId]} ${bytes[start]}`);
  }
  return findings;
}

/** A function is known by its line, since we show one at its name. @param {string} file @param {any[]} warnings */
function ours(file, warnings) {
  const bytes = readFileSync(file);
  return new Set(warnings.map(({ code, byte }) => `${code} ${code === 'no-loop-func' ? bytes.lastIndexOf('\n', byte) + 1 : byte}`));
}

const [chosenType, chosenPath] = process.argv.slice(2);
const examples = ['prefer-const', 'no-loop-func'].flatMap((name) => ['--rules', path.join(root, `examples/lints/${name}.dl`)]);
const tally = new Tally();
for (const input of chosenPath ? [{ path: path.resolve(chosenPath), sourceType: chosenType }] : corpus()) {
  const files = filesUnder(input.path);
  const all = rows(['--warn', 'unused,shadowing', ...examples, '--source-type', input.sourceType, ...files]);
  const byFile = Map.groupBy(all.filter((row) => row.severity === 'warning'), (row) => row.file);
  for (const file of files) {
    const [expected, found] = [theirs(file, input.sourceType), ours(file, byFile.get(file) ?? [])];
    for (const finding of new Set([...expected, ...found])) {
      const [code, byte] = finding.split(' ');
      const sole = !found.has(finding) ? 'ESLint' : !expected.has(finding) && 'resolve';
      const quote = () => JSON.stringify(readFileSync(file).subarray(Number(byte), Number(byte) + 60).toString());
      tally.add(`${code}, findings in common`, `${file} at byte ${byte}`, sole && `only ${sole} has ${code}: ${quote()}`);
    }
  }
}
tally.print();
