/** Compares ascent with the evaluator, relation by relation: `node tools/conformance/engines.js [OPTION...] PATH...`. */

import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { Tally, binary, mustRun, run } from '../lib/product.js';

const folder = mkdtempSync(path.join(tmpdir(), 'resolve-engines-'));
const [compiled, evaluated] = ['compiled', 'evaluated'].map((name) => path.join(folder, name));
run(binary(), ['dump', '--explanations', '--output', compiled, ...process.argv.slice(2)]);
run(binary(), ['dump', '--explanations', '--output', evaluated, '--no-ascent', ...process.argv.slice(2)]);

const digest = (file) => mustRun('sh', ['-c', 'LC_ALL=C sort "$0" | cksum', file]).stdout;
const tally = new Tally();
for (const table of readdirSync(compiled).filter((name) => name.endsWith('.tsv'))) {
  tally.add('equal tables', table, digest(path.join(compiled, table)) !== digest(path.join(evaluated, table)) && 'the rows differ');
}
tally.print();
rmSync(folder, { recursive: true });
