/** Runs the product as its users do. */

import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';

export const root = path.resolve(import.meta.dirname, '../..');

/**
 * @param {string} program
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {{ stdout: string, stderr: string, status: number | null }}
 */
export function run(program, args, options = {}) {
  const result = spawnSync(program, args, { encoding: 'utf8', maxBuffer: 2 ** 30, ...options });
  if (result.error) throw result.error;
  return result;
}

/** As `run`, but a failure is thrown. @type {typeof run} */
export function mustRun(program, args, options = {}) {
  const result = run(program, args, options);
  if (result.status !== 0) throw new Error(`${program} ${args.join(' ')} failed\n${result.stderr ?? ''}`);
  return result;
}

/** @type {string | undefined} */
let built = process.env.RESOLVE;

/** The release build, or the binary that `RESOLVE` names. @returns {string} */
export function binary() {
  if (!built) mustRun('cargo', ['build', '--release', '--quiet'], { cwd: root, stdio: 'inherit' });
  return (built ??= path.join(root, 'target/release/resolve'));
}

/** The rows that `resolve` prints with `--format json`. @param {string[]} args @returns {any[]} */
export function rows(args) {
  const { stdout, stderr, status } = run(binary(), [...args, '--format', 'json']);
  if (status !== 0 && status !== 1) throw new Error(`resolve ${args.slice(0, 6).join(' ')} failed\n${stderr}`);
  return stdout.split('\n').filter(Boolean).map((line) => JSON.parse(line));
}

/** The codes of what fails only when JavaScript links or runs. */
export const LATE_CODES = ['missing-declaration', 'use-before-declaration', 'assign-to-constant', 'missing-module', 'missing-export'];

/** @param {string[]} args @returns {any[]} */
export const errors = (args) => rows(args).filter((row) => row.severity === 'error');

/** The errors that keep each file from running at all. @param {{ file: string, sourceType: string }[]} cases @returns {Map<string, any[]>} */
export function earlyErrors(cases) {
  const found = [];
  for (const [sourceType, group] of Map.groupBy(cases, (each) => each.sourceType)) {
    // A command line holds only so many names.
    for (let start = 0; start < group.length; start += 4000) {
      const files = group.slice(start, start + 4000).map((each) => each.file);
      found.push(...errors(['--lang', 'javascript', '--source-type', sourceType, ...files]).filter((error) => !LATE_CODES.includes(error.code)));
    }
  }
  return Map.groupBy(found, (error) => error.file);
}

/** The rows of a suite's `MANIFEST.tsv`. @param {string} folder @returns {Record<string, string>[]} */
export function manifest(folder) {
  const lines = readFileSync(path.join(folder, 'MANIFEST.tsv'), 'utf8').trim().split(/\r?\n/);
  const [header, ...body] = lines.map((line) => line.split('\t'));
  return body.map((cells) => Object.fromEntries(header.map((name, index) => [name, cells[index]])));
}

/** Counts cases by group, prints each that fails, and sets the exit status. */
export class Tally {
  /** @type {Map<string, { passed: number, total: number }>} */
  groups = new Map();

  /** @param {string} group @param {string} name @param {string | false | undefined} fault */
  add(group, name, fault) {
    const counts = this.groups.get(group) ?? { passed: 0, total: 0 };
    this.groups.set(group, { passed: counts.passed + (fault ? 0 : 1), total: counts.total + 1 });
    if (!fault) return;
    console.log(`DIFFERS ${name}: ${fault}`);
    process.exitCode = 1;
  }

  print() {
    for (const [group, { passed, total }] of this.groups) console.log(`${group}: ${passed} of ${total}`);
  }
}
