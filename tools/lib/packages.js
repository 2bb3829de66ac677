/** The pinned npm packages that conformance runs and benchmarks read. */

import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';

import { mustRun, root } from './product.js';

/** @type {[specifier: string, inside: string, sourceType: string][]} */
const INPUTS = [
  ['typescript@5.9.3', 'lib/typescript.js', 'commonjs'],
  ['three@0.180.0', 'src', 'module'],
  ['lodash-es@4.17.21', '.', 'module'],
  ['svelte@5.38.10', 'src', 'module'],
  ['pdfjs-dist@5.4.149', 'build/pdf.mjs', 'module'],
  ['pdfjs-dist@5.4.149', 'build/pdf.worker.min.mjs', 'module'],
  ['d3@7.9.0', 'dist/d3.min.js', 'script'],
  ['jquery@3.7.1', 'dist/jquery.js', 'script'],
  ['jquery@3.7.1', 'dist/jquery.min.js', 'script'],
  ['bluebird@3.7.2', 'js/browser/bluebird.js', 'script'],
  ['react-dom@19.1.1', 'cjs/react-dom-client.development.js', 'commonjs'],
  ['react-dom@19.1.1', 'cjs/react-dom-client.production.js', 'commonjs'],
  ['undici@7.16.0', 'lib', 'commonjs'],
  ['@docusaurus/theme-classic@3.8.1', 'lib/theme', 'module'],
];

/** Unpacks a package under `target/`, unless it is there. @param {string} specifier @returns {string} */
export function fetchPackage(specifier) {
  const store = path.join(root, 'target/packages');
  const folder = path.join(store, specifier.replace('/', '+'));
  if (existsSync(folder)) return folder;
  mkdirSync(store, { recursive: true });
  const archive = mustRun('npm', ['pack', '--silent', specifier], { cwd: store }).stdout.trim();
  mustRun('tar', ['xzf', archive], { cwd: store });
  renameSync(path.join(store, 'package'), folder);
  rmSync(path.join(store, archive));
  return folder;
}

/** The JavaScript files at or under a path. @param {string} start @returns {string[]} */
export function filesUnder(start) {
  if (statSync(start).isFile()) return [start];
  const names = readdirSync(start, { recursive: true }).filter((name) => /\.([cm]?js|jsx)$/.test(name));
  return names.sort().map((name) => path.join(start, name)).filter((file) => statSync(file, { throwIfNoEntry: false })?.isFile());
}

/** @returns {{ name: string, path: string, sourceType: string }[]} */
export const corpus = () =>
  INPUTS.map(([specifier, inside, sourceType]) => ({
    name: path.join(specifier, inside),
    path: path.join(fetchPackage(specifier), inside),
    sourceType,
  }));
