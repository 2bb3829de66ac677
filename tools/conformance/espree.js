/**
 * Looks for syntax errors that espree does not have: `node tools/conformance/espree.js [FOLDER...]`. It reads some pinned
 * packages, and the folders. A sample is also laid out again with line breaks and comments, and must keep its bindings.
 */

import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { parse, refusal } from '../lib/eslint.js';
import { fetchPackage, filesUnder } from '../lib/packages.js';
import { Tally, earlyErrors, root, rows } from '../lib/product.js';

const PACKAGES = [
  'semantic-ui-react@2.1.5', 'react-bootstrap@2.10.10', 'core-js@3.45.1', 'ramda@0.31.3', 'webpack@5.101.3', 'fastify@5.6.0', 'npm@11.6.0',
  '@mui/material@5.18.0', 'antd@5.27.3', 'date-fns@4.1.0', 'rxjs@7.8.2', 'gatsby@5.15.0', 'mongoose@8.18.1', 'pouchdb@9.0.0', 'ember-source@6.7.0',
  'react-virtualized@9.22.6', 'highlight.js@11.11.1', 'prettier@3.6.2', 'vue@3.5.21', 'aws-sdk@2.1692.0', 'preact@10.27.2', 'openlayers@4.6.5',
];

const SAMPLE = 1500;
const MAX_SAMPLE_BYTES = 12000;
const TRIES = 40;
const GAPS = ['\n', '\r\n', '\u2028', ' /* c */ ', ' /*\n*/ ', ' // c\n', '\n/* a */ /* b */\n', '\u00a0'];

let seed = 1;
const below = (limit) => (seed = (seed * 48271) % 2147483647) % limit;

const shape = (tree) =>
  JSON.stringify(tree.body, (key, value) => (['start', 'end', 'range'].includes(key) ? undefined : typeof value === 'bigint' ? `${value}` : value));

/** Puts something before many of the tokens, in batches, and keeps each batch that leaves espree's tree as it was. */
function layOut(text, sourceType) {
  const tree = parse(text, sourceType, { tokens: true });
  const [expected, starts] = [shape(tree), tree.tokens.map((token) => token.range[0])];
  const withGaps = (gaps) => starts.map((start, index) => (gaps.get(index) ?? '') + text.slice(start, starts[index + 1])).join('');
  let gaps = new Map();
  for (let attempt = 0; attempt < TRIES && starts.length > 0; attempt++) {
    const more = new Map(gaps);
    for (let count = 0; count < 8; count++) more.set(below(starts.length), GAPS[below(GAPS.length)]);
    if (!refusal(withGaps(more), sourceType) && shape(parse(withGaps(more), sourceType)) === expected) gaps = more;
  }
  return withGaps(gaps);
}

/** For each file, its uses in order, each with the rank of its declaration among those that are used. */
function meanings(sourceType, files) {
  const byFile = Map.groupBy(files.length > 0 ? rows(['bindings', '--source-type', sourceType, ...files]) : [], (binding) => binding.file);
  return files.map((file) => {
    const bindings = byFile.get(file) ?? [];
    const places = [...new Set(bindings.map((binding) => binding.declaration?.byte ?? -1))].sort((a, b) => a - b);
    return bindings.map((binding) => `${binding.name} ${places.indexOf(binding.declaration?.byte ?? -1)}`).join();
  });
}

const cases = [];
for (const file of [...PACKAGES.map(fetchPackage), ...process.argv.slice(2)].flatMap(filesUnder)) {
  const text = readFileSync(file, 'utf8');
  const sourceType = ['module', 'commonjs'].find((type) => !refusal(text, type));
  if (sourceType) cases.push({ file, sourceType, size: text.length, hasJsx: /<\/[A-Za-z]|\/>/.test(text) && Boolean(refusal(text, sourceType, { jsx: false })) });
}
const tally = new Tally();
const describe = ([error] = []) => error && `${error.line}:${error.column}: ${error.message}`;
const found = earlyErrors(cases);
for (const { file, hasJsx } of cases) tally.add(`files ${hasJsx ? 'with' : 'without'} JSX accepted`, file, describe(found.get(file)));

const work = path.join(root, 'target/laid-out');
rmSync(work, { recursive: true, force: true });
mkdirSync(work, { recursive: true });
const small = cases.filter(({ size }) => size < MAX_SAMPLE_BYTES);
const sample = Array.from({ length: SAMPLE }, (_, index) => {
  const { file, sourceType } = small[below(small.length)];
  const [plain, copy] = ['plain', 'spread'].map((form) => path.join(work, `${index}-${form}.js`));
  writeFileSync(plain, readFileSync(file));
  writeFileSync(copy, layOut(readFileSync(file, 'utf8'), sourceType));
  return { plain, file: copy, sourceType };
});
const foundAgain = earlyErrors(sample);
for (const [sourceType, group] of Map.groupBy(sample, (each) => each.sourceType)) {
  const [before, after] = ['plain', 'file'].map((form) => meanings(sourceType, group.map((each) => each[form])));
  for (const [index, { file }] of group.entries()) {
    tally.add('files laid out again that keep their bindings', file, describe(foundAgain.get(file)) ?? (before[index] !== after[index] && 'other bindings'));
  }
}
tally.print();
