/**
 * The benchmarks: `node tools/bench/run.js [SECTION...]`. Every figure is of whole processes, run in turn
 * so that all meet the same noise, and is the median of `RUNS` runs (5 unless that is set).
 */

import { cpSync, existsSync, mkdirSync, readFileSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';

import { Editor } from '../lib/editor.js';
import { corpus, fetchPackage, filesUnder } from '../lib/packages.js';
import { binary, mustRun, root, run } from '../lib/product.js';
import { DEEPEST, SHAPES, barrel, decafProgram, javascriptModule, mlProgram } from './inputs.js';

const RUNS = Number(process.env.RUNS ?? 5);
const work = path.join(root, 'target/bench');
process.env.RESOLVE_CACHE_DIR = path.join(work, 'cache');
const resolve = binary();
const cached = Symbol('a command that may use the cache');
const peers = buildPeers();

function buildPeers() {
  const builds = path.join(root, 'target/release/build/resolve');
  const parsers = readdirSync(builds).map((name) => path.join(builds, name, 'out')).filter((out) => existsSync(`${out}/decaf.c`));
  const [newest] = parsers.sort((a, b) => statSync(`${b}/decaf.c`).mtimeMs - statSync(`${a}/decaf.c`).mtimeMs);
  const target = path.join(root, 'target/peers');
  const options = { cwd: path.join(root, 'tools/peers'), env: { ...process.env, GENERATED_PARSERS: newest }, stdio: 'inherit' };
  mustRun('cargo', ['build', '--release', '--quiet', '--example', 'peers', '--target-dir', target], options);
  return path.join(target, 'release/examples/peers');
}

/** @param {string} name @param {string | Record<string, string>} content @returns {string} */
function write(name, content) {
  const target = path.join(work, name);
  mkdirSync(typeof content === 'string' ? path.dirname(target) : target, { recursive: true });
  if (typeof content === 'string') writeFileSync(target, content);
  else for (const [file, text] of Object.entries(content)) writeFileSync(path.join(target, file), text);
  return target;
}

const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** @param {string[][]} commands @returns {{ seconds: number, megabytes: number }[]} */
function measure(commands, runs = RUNS) {
  const once = (command) => {
    command.prepare?.();
    const whole = command[0] === resolve && !command[cached] ? [...command, '--no-cache'] : command;
    const [seconds, kilobytes, status] = mustRun(peers, ['measure', ...whole]).stdout.split(' ').map(Number);
    if (status !== 0 && status !== 1) throw new Error(`${command.slice(0, 8).join(' ')} ended with status ${status}`);
    return { seconds, megabytes: kilobytes / 1024 };
  };
  const rounds = Array.from({ length: runs }, () => commands.map(once));
  const typical = (index, field) => median(rounds.map((round) => round[index][field]));
  return commands.map((_, index) => ({ seconds: typical(index, 'seconds'), megabytes: typical(index, 'megabytes') }));
}

/** A check that uses the cache, with something to be done before each run. @param {string[]} command @param {() => void} [prepare] */
const withCache = (command, prepare) => Object.assign([...command], { [cached]: true, prepare });
const emptyCache = () => rmSync(path.join(process.env.RESOLVE_CACHE_DIR, 'checks'), { recursive: true, force: true });

const time = ({ seconds }) => `${(seconds * 1000).toFixed(seconds < 0.1 ? 1 : 0)} ms`;
const cost = (figures) => `${time(figures)}, ${figures.megabytes.toFixed(0)} MB`;
const ratio = (one, other, field = 'seconds') => (one[field] / other[field]).toFixed(2);
const row = (...cells) => console.log(`| ${cells.join(' | ')} |`);

function table(...headings) {
  console.log();
  row(...headings);
  row(...headings.map(() => '---'));
}

function compare(name, command, against, runs) {
  const [one, other] = measure([command, against], runs);
  row(name, cost(one), cost(other), ratio(one, other));
}

const inPackage = (specifier, inside) => path.join(fetchPackage(specifier), inside);
const typescript = () => inPackage('typescript@5.9.3', 'lib/typescript.js');
const three = () => inPackage('three@0.180.0', 'src');
const largeDecaf = () => write('large.decaf', decafProgram(100000));
const editedRule = () => write('edit.dl', '/// [lookup] edited\nfound(u, d) <-- asks(s, space, n, u), finds(s, space, n, d), !precedes(_, space, n, u);\n');

/** The seconds that `--profile` gives for one phase. @param {string} input @param {RegExp} phase */
const profiled = (input, phase) => ({ seconds: median(Array.from({ length: RUNS }, () => run(resolve, ['--profile', '-j1', input]).stderr.match(phase)[1] / 1000)) });

const SECTIONS = {
  peers() {
    table('Input', 'resolve', 'espree + eslint-scope', 'Times as fast', 'oxc', 'resolve / oxc', 'With a full cache', 'Bare parse', 'resolve / bare parse');
    for (const input of corpus()) {
      const files = filesUnder(input.path);
      const eslint = [process.execPath, path.join(root, 'tools/bench/eslint.js'), input.sourceType, input.path];
      run(resolve, [input.path]);
      const [ours, again, theirs, oxc, bare] = measure([[resolve, input.path], withCache([resolve, input.path]), eslint, [peers, 'oxc', ...files], [peers, 'parse', ...files]]);
      row(input.name, cost(ours), cost(theirs), ratio(theirs, ours), cost(oxc), ratio(ours, oxc), time(again), time(bare), ratio(ours, bare));
    }
  },

  grammar() {
    table('On one core', 'Published grammar', 'Ours, by tree-sitter', 'Ours, read into facts', 'Whole check');
    for (const input of corpus()) {
      const files = filesUnder(input.path);
      const [bare, ours, check] = measure([[peers, 'parse', ...files], [peers, 'parse-ours', ...files], [resolve, '-j1', input.path]]);
      row(input.name, time(bare), ratio(ours, bare), ratio(profiled(input.path, /([\d.]+) ms {2}reading/), bare), ratio(check, bare));
    }
  },

  targets() {
    table('Measure', 'Figure', 'Against', 'Ratio');
    const decaf = largeDecaf();
    compare('100,000 lines of Decaf / bare parse', [resolve, decaf], [peers, 'parse', decaf]);
    compare('--explain of one position in it / check', [resolve, '--explain', `${decaf}:12:24`], [resolve, decaf]);
    const [rules, [bare]] = [profiled(typescript(), /([\d.]+) ms {2}rules/), measure([[peers, 'parse', typescript()]])];
    row('Rules alone on typescript.js / bare parse', time(rules), time(bare), ratio(rules, bare));
    compare('three.js `src`, one job / two', [resolve, '-j1', three()], [resolve, '-j2', three()]);
    compare('One edited rule / built in, typescript.js', [resolve, '--rules', editedRule(), typescript()], [resolve, typescript()]);
    compare('One edited rule / built in, three.js `src`', [resolve, '--rules', editedRule(), three()], [resolve, three()]);
    const answers = run(resolve, ['repl', '--profile', three()], { input: `:load ${editedRule()}\n:undo\n`.repeat(RUNS) }).stderr.matchAll(/answered in ([\d.]+)/g);
    const [edit, [cold]] = [{ seconds: median([...answers].filter((_, index) => index % 2 === 0).map((match) => match[1] / 1000)) }, measure([[resolve, three()]])];
    row('That edit in the REPL / cold check', time(edit), time(cold), ratio(edit, cold));
    for (const name of ['counter.decaf', 'hoisting.js', 'scopes.i', 'otil/demo.otil']) {
      row(`examples/${name}`, cost(measure([[resolve, path.join(root, 'examples', name)]], 10 * RUNS)[0]), '', '');
    }
    for (const [name, text] of DEEPEST) row(name, cost(measure([[resolve, write(name, text)]])[0]), '', '');
  },

  projects() {
    const folders = corpus().filter((each) => statSync(each.path).isDirectory());
    const wholePackage = (input) => fetchPackage(input.name.match(/^@?[^@]+@[^/]+/)[0]);
    for (const [title, source] of [['sources', (input) => input.path], ['packages', wholePackage]]) {
      const tree = path.join(work, title);
      for (const input of folders) cpSync(source(input), path.join(tree, input.name.replaceAll('/', '+')), { recursive: true });
      const files = filesUnder(tree);
      const [edited, check] = [path.join(tree, 'edited.js'), [resolve, '--format', 'short', tree]];
      const edit = () => writeFileSync(edited, `${javascriptModule(200)}// ${Math.random()}\n`);
      edit();
      const commands = [check, withCache(check, emptyCache), withCache(check), withCache(check, edit), withCache([...check, '-j1']), [peers, 'oxc', ...files]];
      const [plain, filling, second, afterEdit, oneJob, oxc] = measure(commands, 3 * RUNS);
      table(`The ${title}, ${files.length} files`, 'Figure', 'Against', 'Ratio');
      for (const [name, one, other] of [
        ['A second check / oxc on one thread', second, oxc], ['The same, with one job', oneJob, oxc],
        ['A check after one edit / a second check', afterEdit, second], ['Filling the cache / no cache', filling, plain], ['No cache / oxc', plain, oxc],
      ]) row(name, cost(one), cost(other), ratio(one, other));
    }
    const inFolder = (name, content) => [resolve, write(name, content)];
    compare('A barrel of 40,000 `export *`, with as many importers / 4,000', inFolder('barrel-40000', barrel(40000)), inFolder('barrel-4000', barrel(4000)));
    const many = path.join(work, 'many');
    const sources = folders.map((each) => each.path);
    let count = 0;
    for (let copy = 0; count < 50000; copy++) {
      cpSync(sources[copy % sources.length], path.join(many, `${copy}`), { recursive: true });
      count += filesUnder(sources[copy % sources.length]).length;
    }
    compare(`${count} files, filling the cache / a second check`, withCache([resolve, many], emptyCache), withCache([resolve, many]), 1);
  },

  languages() {
    table('Measure', 'Figure', 'Against', 'Ratio');
    const [decaf, small, loaded] = [largeDecaf(), path.join(root, 'examples/counter.decaf'), path.join(work, 'decaf')];
    mustRun(resolve, ['language', 'decaf', '--output', loaded]);
    mustRun(resolve, ['--language', loaded, small]);
    compare('100,000 lines of Decaf, loaded / compiled in', [resolve, '--language', loaded, decaf], [resolve, decaf]);
    compare('The same, with no stratum left to ascent', [resolve, '--language', loaded, '--no-ascent', decaf], [resolve, decaf]);
    compare('A small file, loaded / compiled in', [resolve, '--language', loaded, small], [resolve, small], 10 * RUNS);
    const ml = (lines) => [resolve, '--language', path.join(root, 'examples/languages/ml'), write(`${lines}.ml`, mlProgram(lines))];
    mustRun(resolve, ml(10).slice(1));
    compare('100,000 lines of ML / 10,000', ml(100000), ml(10000));
    // BASELINE names the binary of an earlier release.
    const baseline = process.env.BASELINE;
    if (!baseline) return;
    compare('100,000 lines of Decaf / baseline', [resolve, decaf], [baseline, decaf]);
    compare('The same, with one job', [resolve, '-j1', decaf], [baseline, '-j1', decaf]);
    compare('typescript.js / baseline', [resolve, typescript()], [baseline, typescript()]);
    compare('A small file / baseline', [resolve, small], [baseline, small], 10 * RUNS);
  },

  scaling() {
    table('Shape', 'Size', 'At that size', 'At ten times', 'Time ratio', 'Memory ratio');
    for (const [name, size, make] of SHAPES) {
      const [small, large] = measure([size, 10 * size].map((each) => [resolve, write(`${each}/${name}`, make(each))]));
      row(name, size, cost(small), cost(large), ratio(large, small), ratio(large, small, 'megabytes'));
    }
  },

  mistakes() {
    table('Command', 'At 900', 'At 9,000', 'Time ratio');
    const functions = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');
    const missing = (count) => functions(count, (index) => `function f${index}() { let total = 1; return total; }\nfunction g${index}() { return total; }\n`);
    const broken = (count) => decafProgram(10 * count).replace(/}\s*$/, '');
    const cases = [
      ['`--explain`, functions that declare a name, and as many that miss it', 'missing.js', missing, ['--explain']],
      ['The same, with `--format json`', 'missing.js', missing, ['--format', 'json', '--explain']],
      ['The same, `report`', 'missing.js', missing, ['report']],
      ['`--trace table-of-lists`', 'missing.js', missing, ['symbols', '--trace', 'table-of-lists']],
      ['`--trace list-of-tables`', 'missing.js', missing, ['symbols', '--trace', 'list-of-tables']],
      ['A check of ten times as many lines of Decaf, with no last `}`', 'broken.decaf', broken, []],
    ];
    for (const [title, name, make, command] of cases) {
      const [small, large] = measure([900, 9000].map((count) => [resolve, ...command, write(`${count}/${name}`, make(count))]));
      row(title, cost(small), cost(large), ratio(large, small));
    }
  },

  commands() {
    const inputs = [inPackage('bluebird@3.7.2', 'js/release/promise.js'), inPackage('three@0.180.0', 'build/three.webgpu.js')];
    const dump = (format) => ['dump', '--format', format, '--output', path.join(work, `dump-${format}`)];
    const commands = [
      ['--format', 'human'], ['--format', 'short'], ['--format', 'json'], ['--format', 'sarif'], ['--warn', 'shadowing,unused'], ['--explain'],
      ['--explain', 'FILE:LINE'], ['--format', 'json', '--explain'], ['bindings'], ['bindings', '--format', 'json'], ['symbols'],
      ['query', 'shadows(inner, outer)'], ['diff', '--rules', 'no-hoisting'], ['--rules', 'no-shadowing'], ['report'],
      ...['tsv', 'csv', 'json', 'souffle', 'parquet', 'sqlite'].map(dump),
    ];
    table('Command', ...inputs.map((input) => `${path.basename(input)}, ${Math.round(statSync(input).size / 1000)} KB`));
    for (const command of commands) {
      const line = (input) => readFileSync(input, 'utf8').split('\n').findLastIndex((text) => /^\s+return [a-z]+\(/i.test(text)) + 1;
      const withInput = (input) => (command.includes('FILE:LINE') ? [resolve, '--explain', `${input}:${line(input)}`] : [resolve, ...command, input]);
      row(`\`${command.slice(0, 3).join(' ')}\``, ...measure(inputs.map(withInput)).map(cost));
    }
  },

  dumps() {
    const inputs = corpus().map((input) => input.path);
    const relations = ['--relation', 'declares,encloses,uses,resolves,shadows,duplicate,missing'];
    const copies = path.join(work, 'copies');
    for (let copy = 0; copy < 10; copy++) cpSync(three(), path.join(copies, `${copy}`), { recursive: true });
    table('Format', 'Public relations', '/ check', 'Every relation', '/ check', 'three.js `src`', 'Ten copies', 'Memory ratio');
    for (const format of ['tsv', 'parquet', 'sqlite']) {
      const dump = [resolve, 'dump', '--format', format, '--output', path.join(work, `dump-${format}`)];
      const [check, some, all] = measure([[resolve, ...inputs], [...dump, ...relations, ...inputs], [...dump, ...inputs]]);
      const [one, ten] = measure([[...dump, ...relations, path.join(copies, '0')], [...dump, ...relations, copies]], 1);
      row(format, time(some), ratio(some, check), time(all), ratio(all, check), cost(one), cost(ten), ratio(ten, one, 'megabytes'));
    }
  },

  async editor() {
    table('5,000 lines of', 'Edit to diagnostics', 'With a syntax error');
    for (const [name, text] of [['edited.js', javascriptModule(5000)], ['edited.decaf', decafProgram(5000)]]) {
      const editor = await Editor.start(resolve);
      const file = write(name, text);
      await editor.open(file, text);
      const figures = [];
      for (const typed of ['total;', 'total, ;']) {
        const seconds = [];
        for (let edit = 0; edit < 4 * RUNS; edit++) {
          const started = performance.now();
          await editor.change(file, `${text.replace(/total( = 0)?;/, typed)}// ${edit}\n`);
          seconds.push((performance.now() - started) / 1000);
        }
        figures.push(time({ seconds: median(seconds) }));
      }
      row(name, ...figures);
      editor.stop();
    }
  },
};

rmSync(work, { recursive: true, force: true });
mkdirSync(work, { recursive: true });
for (const name of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(SECTIONS)) await SECTIONS[name]();
