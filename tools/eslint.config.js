import js from '@eslint/js';
import globals from 'globals';

const GRAMMAR_WORDS = ['RustRegex', 'alias', 'blank', 'choice', 'field', 'grammar', 'optional', 'prec', 'repeat', 'repeat1', 'seq', 'token'];

export default [
  // Examples and test programs are wrong on purpose.
  { ignores: ['target', 'fuzz', 'examples/*.js', 'tests'] },
  js.configs.recommended,
  { rules: { 'no-unused-vars': ['error', { argsIgnorePattern: '^_$' }] } },
  { files: ['tools/**'], languageOptions: { globals: globals.node } },
  { files: ['src/**', 'tools/browser/**'], languageOptions: { globals: globals.browser } },
  {
    files: ['tree-sitter-*/**', 'grammar-helpers.js'],
    languageOptions: { globals: Object.fromEntries(GRAMMAR_WORDS.map((word) => [word, 'readonly'])) },
    // The generator reads these patterns, and its syntax is stricter about `[`.
    rules: { 'no-control-regex': 'off', 'no-useless-escape': 'off' },
  },
];
