/**
 * Compares a project's imports and cycles with dependency-cruiser's, and its unused exports and files with knip's:
 * `node tools/conformance/graphs.js FOLDER [INSIDE…] --entry GLOB… [--exclude GLOB…]`. The globs start from the folder.
 * We read the folder as it is. The others read a copy of the same files, with its workspaces linked as an install would.
 */

import {
  cpSync, existsSync, globSync, lstatSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parseArgs } from 'node:util';

import { cruise } from 'dependency-cruiser';
import extractTSConfig from 'dependency-cruiser/config-utl/extract-ts-config';

import { filesUnder } from '../lib/packages.js';
import { Tally, mustRun, root, rows } from '../lib/product.js';

/** @typedef {Record<string, string[]>} Findings Each kind of finding, as lines that start with a file's path. */

const ALIASES = 'jsconfig.json';

/** @param {string} file @param {string[]} globs */
const matches = (file, globs) => globs.some((glob) => path.matchesGlob(file, glob));

/** @param {string} file @returns {any} */
const readJson = (file) => JSON.parse(readFileSync(file, 'utf8').replace(/^\ufeff/, ''));

/** The manifests of the current folder's workspaces. @returns {string[]} */
function workspaces() {
  const yaml = existsSync('pnpm-workspace.yaml') && /^packages:\n((?:[ #].*\n)+)/m.exec(readFileSync('pnpm-workspace.yaml', 'utf8'));
  const listed = yaml ? yaml[1].match(/(?<=- ['"]?)[^'"\s]+/g) : existsSync('package.json') && readJson('package.json').workspaces;
  return globSync((listed?.packages ?? (listed || [])).map((glob) => `${glob}/package.json`), { exclude: ['**/node_modules'] });
}

/** Copies the files, and those that say where specifiers lead. @param {string[]} files @param {string} copy */
function stage(files, copy) {
  const settings = globSync(['**/package.json', ALIASES], { exclude: ['**/node_modules'] });
  for (const file of [...files, ...settings]) cpSync(file, path.join(copy, file), { verbatimSymlinks: true });
  for (const manifest of workspaces()) {
    const { name } = readJson(manifest);
    const link = name && path.join(copy, 'node_modules', name);
    if (!link || existsSync(link)) continue;
    mkdirSync(path.dirname(link), { recursive: true });
    symlinkSync(path.join(copy, path.dirname(manifest)), link);
  }
}

/** @param {string[]} files */
const group = (files) => files.toSorted().join(' ');

/** @param {string[]} files @param {string[]} entries @returns {Findings} */
function ours(files, entries) {
  const query = (body, ...options) => rows(['query', body, '--no-config', ...options, ...files]);
  const unused = ['--rules', 'unused-exports', ...entries.flatMap((entry) => ['--entry', `/${entry.replaceAll(/[[\]{}*?\\]/g, '\\$&')}`])];
  const inputs = new Set(files);
  const cycles = Map.groupBy(query('cycle_of(file, first)', '--rules', 'import-cycles'), ({ first }) => first.file);
  return {
    edges: query('depends(a, b)').filter(({ a, b }) => inputs.has(a.file) && inputs.has(b.file)).map(({ a, b }) => `${a.file} -> ${b.file}`),
    'cycle groups': [...cycles.values()].map((members) => group(members.map(({ file }) => file.file))),
    'unused exports': query('unused_export(node, name)', ...unused).map(({ node, name }) => `${node.file} ${name}`),
    'unused files': query('unused_file(file)', ...unused).map(({ file }) => file.file),
  };
}

/** What dependency-cruiser finds in the current folder. @param {string[]} files @returns {Promise<Findings>} */
async function cruiser(files) {
  const options = { moduleSystems: ['es6', 'cjs'] };
  const resolution = { exportsFields: ['exports'], conditionNames: ['node', 'import', 'default'], modules: ['node_modules'] };
  if (existsSync(ALIASES)) {
    options.tsConfig = { fileName: ALIASES };
    // Create React App looks in `baseUrl` too, which dependency-cruiser does not once `paths` has a `*`.
    const { baseUrl } = extractTSConfig(ALIASES).options;
    if (baseUrl) resolution.modules.push(baseUrl);
  }
  const { output } = await cruise(files, options, resolution);
  const inputs = new Set(files);
  const edges = output.modules
    .flatMap(({ source, dependencies }) => dependencies.map(({ resolved, circular }) => ({ source, resolved, circular })))
    .filter(({ source, resolved }) => inputs.has(source) && inputs.has(resolved));
  // Files that are joined by edges that it calls circular are one group.
  const groups = new Map();
  for (const { source, resolved } of edges.filter((edge) => edge.circular)) {
    const joined = (groups.get(source) ?? new Set([source])).union(groups.get(resolved) ?? new Set([resolved]));
    for (const file of joined) groups.set(file, joined);
  }
  return {
    edges: edges.map(({ source, resolved }) => `${source} -> ${resolved}`),
    'cycle groups': [...new Set(groups.values())].map((members) => group([...members])),
  };
}

/**
 * What knip finds in the current folder. It is run from the one above, under an empty manifest, so that the project's
 * own switch on no plugins and add no entries.
 * @param {string[]} entries @returns {Findings}
 */
function knip(entries) {
  const [outer, inner] = [path.resolve('..'), path.basename(process.cwd())];
  const entry = entries.map((file) => `${inner}/${file.replaceAll(/[[\](){}*?!+@\\]/g, '\\$&')}`);
  writeFileSync(path.join(outer, 'package.json'), JSON.stringify({ knip: { entry, project: [`${inner}/**`] } }));
  const options = ['--include', 'files,exports', '--reporter', 'json', '--no-gitignore', '--no-exit-code'];
  if (existsSync(ALIASES)) options.push('--tsConfig', path.join(inner, ALIASES));
  const { issues } = JSON.parse(mustRun(path.join(root, 'tools/node_modules/.bin/knip'), options, { cwd: outer }).stdout);
  return {
    'unused exports': issues.flatMap(({ file, exports }) => exports.map(({ name }) => `${path.relative(inner, file)} ${name}`)),
    'unused files': issues.filter(({ files }) => files.length > 0).map(({ file }) => path.relative(inner, file)),
  };
}

const globs = { type: 'string', multiple: true, default: [] };
const { values, positionals: [folder, ...inside] } = parseArgs({ options: { entry: globs, exclude: globs }, allowPositionals: true });
if (!folder) throw new Error('usage: graphs.js FOLDER [INSIDE…] --entry GLOB… [--exclude GLOB…]');
process.chdir(folder);
const chosen = (inside.length > 0 ? inside : ['.'])
  .flatMap(filesUnder)
  .filter((file) => !matches(file, values.exclude) && !file.split(path.sep).includes('node_modules'));
const files = chosen.filter((file) => realpathSync(file) === path.resolve(file));
const entries = files.filter((file) => matches(file, values.entry));
if (entries.length === 0) throw new Error('no file matches an --entry');

const found = ours(files, entries);
const scratch = realpathSync(mkdtempSync(path.join(tmpdir(), 'graphs-')));
const tally = new Tally();
try {
  const copy = path.join(scratch, 'project');
  stage([...files, ...chosen.filter((file) => lstatSync(file).isSymbolicLink())], copy);
  process.chdir(copy);
  for (const [tool, findings] of Object.entries({ 'dependency-cruiser': await cruiser(files), knip: knip(entries) })) {
    for (const [kind, lines] of Object.entries(findings)) {
      const [mine, theirs] = [new Set(found[kind]), new Set(lines)];
      const title = `${kind}, ${mine.size} against ${tool}'s ${theirs.size}, in common`;
      tally.groups.set(title, { passed: 0, total: 0 });
      for (const line of [...mine.union(theirs)].sort()) {
        const sole = !mine.has(line) ? tool : !theirs.has(line) && 'resolve';
        tally.add(title, line, sole && `among the ${kind} of ${sole} only`);
      }
    }
  }
} finally {
  process.chdir(root);
  rmSync(scratch, { recursive: true });
}
console.log(`files: ${files.length}, entries: ${entries.length}`);
tally.print();
