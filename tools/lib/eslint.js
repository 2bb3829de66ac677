/** What espree and eslint-scope make of a file. */

import { readFileSync } from 'node:fs';

import * as eslintScope from 'eslint-scope';
import * as espree from 'espree';

/** @param {string} text @param {string} sourceType @param {{ jsx?: boolean, tokens?: boolean }} [options] */
export const parse = (text, sourceType, { jsx = true, tokens = false } = {}) =>
  espree.parse(text, { ecmaVersion: 'latest', sourceType, range: true, tokens, ecmaFeatures: { jsx } });

/** Why espree refuses a text, if it does. @type {(...parameters: Parameters<typeof parse>) => string | undefined} */
export function refusal(text, sourceType, options) {
  try {
    parse(text, sourceType, options);
    return undefined;
  } catch (error) {
    return error.message;
  }
}

/** @param {string} file @param {string} sourceType @returns {{ text: string, scopes: any[] }} */
export function analyse(file, sourceType) {
  const text = readFileSync(file, 'utf8');
  const tree = parse(text, sourceType);
  const { scopes } = eslintScope.analyze(tree, {
    ecmaVersion: espree.latestEcmaVersion,
    sourceType,
    childVisitorKeys: espree.VisitorKeys,
    jsx: true,
    optimistic: true,
    ignoreEval: true,
  });
  return { text, scopes };
}

/** The references that are uses, each once. @param {any[]} scopes @returns {any[]} */
export function references(scopes) {
  const uses = scopes.flatMap((scope) => scope.references).filter((reference) => !reference.init);
  return [...new Map(uses.map((reference) => [reference.identifier.start, reference])).values()];
}

/** For each UTF-16 index of a text, its offset in UTF-8. @param {string} text @returns {Uint32Array} */
export function byteOffsets(text) {
  const offsets = new Uint32Array(text.length + 1);
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    const isSurrogate = unit >= 0xd800 && unit <= 0xdfff;
    offsets[index + 1] = offsets[index] + (unit < 0x80 ? 1 : unit < 0x800 || isSurrogate ? 2 : 3);
  }
  return offsets;
}
