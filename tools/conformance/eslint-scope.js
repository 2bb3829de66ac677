/**
 * Compares every binding with eslint-scope's: `node tools/conformance/eslint-scope.js [SOURCE_TYPE PATH]`.
 * Without arguments it reads the pinned packages, and also checks the `no-hoisting` variant on jQuery.
 */

import path from 'node:path';

import { analyse, byteOffsets, references } from '../lib/eslint.js';
import { corpus, fetchPackage, filesUnder } from '../lib/packages.js';
import { LATE_CODES, Tally, errors, rows } from '../lib/product.js';

/** @param {string} file @param {string} sourceType @param {any[]} bindings @returns {string | undefined} */
function firstDifference(file, sourceType, bindings) {
  const { text, scopes } = analyse(file, sourceType);
  const bytes = byteOffsets(text);
  const ours = new Map(bindings.map((binding) => [binding.byte, binding]));
  for (const { identifier, resolved } of references(scopes)) {
    const binding = ours.get(bytes[identifier.start]);
    if (binding?.name !== identifier.name) return `no use of ${identifier.name} at byte ${bytes[identifier.start]}`;
    ours.delete(binding.byte);
    const declarations = resolved?.identifiers.map((declared) => bytes[declared.start]) ?? [];
    const agrees = binding.declaration
      ? binding.declaration.byte === Math.min(...declarations)
      : declarations.length === 0 && Boolean(resolved) === (binding.status === 'implicit');
    if (!agrees) return `${binding.name} at ${binding.line}:${binding.column} should be declared at bytes [${declarations}]`;
  }
  const [extra] = ours.values();
  return extra && `${extra.name} at ${extra.line}:${extra.column} is not a use`;
}

/** Every `for` statement, since eslint-scope gives no scope to one that declares a `var`. @param {any} node @returns {any[]} */
function loopsIn(node) {
  const children = Object.values(node).flat().filter((child) => typeof child?.type === 'string');
  return [...(/^For(In|Of)?Statement$/.test(node.type) ? [node] : []), ...children.flatMap(loopsIn)];
}

/** The uses that stand before every declaration of their `var` or function, or outside its block. @param {string} file */
function usesThatRelyOnHoisting(file) {
  const { text, scopes } = analyse(file, 'script');
  const bytes = byteOffsets(text);
  const blocks = scopes.filter((scope) => scope.type !== 'global').map((scope) => scope.block);
  blocks.push(...loopsIn(scopes[0].block));
  const encloses = (block, node) => block.start <= node.start && node.end <= block.end;
  const isHoisted = (definition) => definition.parent?.kind === 'var' || (definition.type === 'FunctionName' && definition.node.type === 'FunctionDeclaration');
  const reaches = (definition, use) =>
    definition.name.start < use.start &&
    blocks.every((block) => block === definition.node || !encloses(block, definition.name) || encloses(block, use));
  const relies = ({ identifier, resolved }) =>
    resolved?.defs.length > 0 && resolved.defs.every((definition) => isHoisted(definition) && !reaches(definition, identifier));
  return references(scopes).filter(relies).map(({ identifier }) => bytes[identifier.start]);
}

const [chosenType, chosenPath] = process.argv.slice(2);
const tally = new Tally();
let total = 0;
for (const input of chosenPath ? [{ path: chosenPath, sourceType: chosenType }] : corpus()) {
  const files = filesUnder(input.path);
  const options = ['--source-type', input.sourceType, ...files];
  const bindings = rows(['bindings', ...options]).filter((binding) => binding.namespace === 'value');
  const byFile = Map.groupBy(bindings, (binding) => binding.file);
  const early = Map.groupBy(errors(options).filter((error) => !LATE_CODES.includes(error.code)), (error) => error.file);
  total += bindings.length;
  for (const file of files) {
    tally.add('files that agree', file, early.get(file)?.[0].message ?? firstDifference(file, input.sourceType, byFile.get(file) ?? []));
  }
}
console.log(`references: ${total}`);

if (!chosenPath) {
  const jquery = path.join(fetchPackage('jquery@3.7.1'), 'dist/jquery.js');
  const expected = usesThatRelyOnHoisting(jquery).sort((a, b) => a - b);
  const moved = rows(['diff', '--rules', 'no-hoisting', jquery]).filter((change) => change.change === 'binding').map((change) => change.byte);
  console.log(`jQuery's uses that rely on hoisting: ${expected.length} by eslint-scope, ${moved.length} by resolve diff`);
  tally.add('no-hoisting lists exactly those', jquery, moved.join() !== expected.join() && 'the lists differ');
}
tally.print();
