/**
 * Runs `resolve rules --format souffle` in Soufflé, and compares each of its outputs with the dump, row for row:
 * `node tools/conformance/souffle.js [OPTION...] -- PATH...`. The options, such as `--lang` and `--rules`, go to both
 * commands. Soufflé is the program that `SOUFFLE` names, or else the one on the path.
 */

import { mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { Tally, binary, mustRun, run } from '../lib/product.js';

/** @param {string} file @returns {string[]} */
const lines = (file) => readFileSync(file, 'utf8').split('\n').slice(0, -1);

/** @param {Set<string>} rows @param {Set<string>} others @param {string} owner @returns {string[]} */
function surplus(rows, others, owner) {
  const sole = [...rows].filter((row) => !others.has(row));
  return sole.length === 0 ? [] : [`only ${owner} has ${sole.length} rows, such as ${JSON.stringify(sole[0])}`];
}

/** @param {string} folder @param {string[]} options @param {string[]} paths */
function compare(folder, options, paths) {
  const [program, facts, derived] = ['rules.dl', 'facts', 'derived'].map((name) => path.join(folder, name));
  const rules = mustRun(binary(), ['rules', '--format', 'souffle', ...options]);
  process.stderr.write(rules.stderr);
  writeFileSync(program, rules.stdout);
  const flags = [...rules.stdout.matchAll(/^\/\/ .* the dump needs `(--\w+)`/gm)].map((match) => match[1]);
  const dump = run(binary(), ['dump', '--format', 'souffle', '--force', '--output', facts, ...flags, ...options, ...paths]);
  if (dump.status !== 0 && dump.status !== 1) throw new Error(`resolve dump failed\n${dump.stderr}`);

  mkdirSync(derived);
  const started = performance.now();
  process.stderr.write(mustRun(process.env.SOUFFLE ?? 'souffle', ['-F', facts, '-D', derived, program]).stderr);
  const seconds = (performance.now() - started) / 1000;

  const [tally, counts] = [new Tally(), new Map()];
  for (const table of readdirSync(derived).map((name) => path.basename(name, '.csv'))) {
    const theirs = new Set(lines(path.join(derived, `${table}.csv`)));
    const ours = new Set(lines(path.join(facts, `${table}.facts`)));
    tally.add('equal tables', table, [...surplus(ours, theirs, 'resolve'), ...surplus(theirs, ours, 'Soufflé')].join('; '));
    counts.set(table, ours.size);
  }
  tally.print();
  const programs = lines(path.join(facts, 'dump_programs.facts')).length;
  const total = [...counts.values()].reduce((sum, count) => sum + count, 0);
  const main = ['resolves', 'error', 'warning'].map((table) => `${counts.get(table) ?? 0} of ${table}`).join(', ');
  console.log(`${programs} programs, ${total} rows (${main}), ${seconds.toFixed(1)} s in Soufflé`);
}

const args = process.argv.slice(2);
const divide = args.indexOf('--');
if (divide < 0 || divide === args.length - 1) {
  console.error('usage: souffle.js [OPTION...] -- PATH...');
  process.exit(2);
}
const folder = mkdtempSync(path.join(tmpdir(), 'resolve-souffle-'));
try {
  compare(folder, args.slice(0, divide), args.slice(divide + 1));
} finally {
  rmSync(folder, { recursive: true });
}
