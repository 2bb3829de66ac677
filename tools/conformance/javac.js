/**
 * Checks the CPTR 415 rules against javac: `node tools/conformance/javac.js [COUNT] [SEED]`.
 *
 * Each random program is written twice, line for line, in Decaf and in Java. Half have one planted fault.
 * The programs keep to what the two languages agree on: a condition is `(e) != 0` in Java, a local starts
 * with a value there, `print` is a method, and no local name is used twice in one method.
 */

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';

import { Tally, errors, run } from '../lib/product.js';

const [count = 3000, seed = 1] = process.argv.slice(2).map(Number);

let state = seed;
/** @param {number} bound @returns {number} */
const below = (bound) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * bound);
const pick = (choices) => choices[below(choices.length)];
const several = (most, make) => Array.from({ length: below(most + 1) }, (_, index) => make(index));

const CLASSES = ['A', 'B', 'C'];
const TYPES = ['int', 'int', ...CLASSES, 'int[]', 'A[]', 'int[][]'];
const otherThan = (type) => pick(TYPES.filter((other) => other !== type));

/** @typedef {{ name: string, type: string, parameters?: string[] }} Member */

class Program {
  /** Pairs of a Decaf line and a Java line. @type {string[][]} */
  lines = [];
  /** @type {string | undefined} */
  fault;
  #opportunities = 0;
  #locals = 0;

  /** @param {number} faultAt which opportunity for a fault to take, if there are that many */
  constructor(faultAt) {
    this.faultAt = faultAt;
    const distinct = (routines) => [...new Map(routines.map((each) => [`${each.name}${each.parameters}`, each])).values()];
    const parameters = () => several(2, () => pick(TYPES));
    this.classes = Object.fromEntries(CLASSES.map((name) => [name, {
      fields: several(3, (index) => ({ name: `f${index}`, type: pick(TYPES) })),
      constructors: distinct(several(2, () => ({ name, parameters: parameters() }))),
      methods: distinct(several(4, () => ({ name: `m${below(3)}`, type: pick([...TYPES, 'void']), parameters: parameters() }))),
    }]));
    for (const name of CLASSES) this.#class(name);
    if (this.#plant('duplicate class')) this.#line('class A {}');
    this.#line('class Main { void main() {} }', 'class Main { static void print(int... all) {} static int read() { return 0; } }');
  }

  /** Whether to plant this fault here. */
  #plant(fault) {
    if (this.#opportunities++ !== this.faultAt) return false;
    this.fault = fault;
    return true;
  }

  #line(decaf, java = decaf.replaceAll(/\b(print|read)\(/g, 'Main.$1(')) {
    this.lines.push([decaf, java]);
  }

  #class(name) {
    const { fields, constructors, methods } = this.classes[name];
    this.#line(`class ${name} {`);
    for (const field of fields) this.#line(`${field.type} ${field.name};`);
    if (fields.length > 0 && this.#plant('duplicate field')) this.#line(`${pick(TYPES)} ${pick(fields).name};`);
    if (this.#plant('unknown field type')) this.#line('Ghost spare;');
    for (const routine of [...constructors, ...methods]) {
      this.#routine(name, routine);
      if (this.#plant('duplicate routine')) this.#routine(name, routine);
    }
    this.#line('}');
  }

  #routine(self, { name, type, parameters }) {
    const variables = parameters.map((each, index) => ({ name: `p${index}`, type: each }));
    const context = { self, result: type ?? 'void', variables };
    this.#line(`${type ?? ''} ${name}(${variables.map((each) => `${each.type} ${each.name}`).join(', ')}) {`);
    this.#block(context, 2);
    if (context.result !== 'void') this.#line(this.#plant('return without a value') ? 'return;' : `return ${this.#value(context, type, 2)};`);
    else if (this.#plant('return from void')) this.#line('return 1;');
    this.#line('}');
  }

  #block(outer, depth) {
    const context = { ...outer, variables: [...outer.variables] };
    const declare = (type, name) => this.#line(`${type} ${name};`, `${type} ${name} = ${type === 'int' ? 0 : null};`);
    for (const type of several(2, () => pick(TYPES))) {
      // A local sometimes hides a field.
      const name = depth === 2 && !context.variables.some((each) => each.name === 'f0') && below(4) === 0 ? 'f0' : `v${this.#locals++}`;
      declare(type, name);
      context.variables.push({ name, type });
    }
    if (context.variables.length > 0 && this.#plant('duplicate local')) declare(...Object.values(pick(context.variables)).reverse());
    several(3, () => this.#statement(context, depth));
  }

  #statement(context, depth) {
    const choice = below(depth > 0 ? 6 : 5);
    if (choice === 5) {
      const [keyword, isWrong] = [pick(['if', 'while']), this.#plant('condition')];
      const condition = isWrong ? 'this' : this.#value(context, 'int', 1);
      this.#line(`${keyword} (${condition}) {`, `${keyword} (Main.read() + (${condition.replaceAll('read(', 'Main.read(')}) != 0) {`);
      this.#block(context, depth - 1);
      return this.#line('}');
    }
    if (choice === 4) return this.#line(`print(1, ${this.#value(context, 'int', 2)});`);
    const call = choice === 3 && this.#call(context, undefined, 2);
    if (call) return this.#line(`${call};`);
    const faults = { 'assign to this': 'this = null;', 'constructor without new': 'A();', 'unknown method': 'ghost(1);', 'closed block': `v${this.#locals + 99} = 1;` };
    const [fault, text] = pick(Object.entries(faults));
    if (this.#plant(fault)) return this.#line(text);
    const target = this.#place(context, 2);
    if (target.type.endsWith(']') && this.#plant('assign to length')) return this.#line(`${target.name}.length = 1;`);
    if (target.name !== 'this') this.#line(`${target.name} = ${this.#value(context, target.type, 2)};`);
  }

  /** A variable, field or element. @returns {Member} */
  #place(context, depth) {
    const fields = this.classes[context.self].fields.filter((field) => context.variables.every((each) => each.name !== field.name));
    let place = pick([...context.variables, ...fields, { name: 'this', type: context.self }]);
    while (below(3) > 0) {
      const field = pick(this.classes[place.type]?.fields ?? []);
      if (place.type.endsWith(']') && depth > 0) place = { name: `${place.name}[${this.#value(context, 'int', depth - 1)}]`, type: place.type.slice(0, -2) };
      else if (field) place = { name: `${place.name}.${field.name}`, type: field.type };
    }
    return place;
  }

  /** `null` is left in even where it makes a call ambiguous: the two languages must agree on that too. */
  #arguments(context, parameters, depth) {
    const values = parameters.map((type) => this.#value(context, type, depth - 1));
    return (this.#plant('argument count') ? [...values, 1, 2, 3] : values).join(', ');
  }

  #call(context, type, depth) {
    const object = this.#place(context, depth - 1);
    const method = pick(this.classes[object.type]?.methods.filter((each) => type === undefined || each.type === type) ?? []);
    return method && `${object.name === 'this' && below(2) ? '' : `${object.name}.`}${method.name}(${this.#arguments(context, method.parameters, depth)})`;
  }

  /** An expression that fits `wanted`, unless a fault is planted in it. @returns {string} */
  #value(context, wanted, depth) {
    const type = this.#plant('wrong type') ? otherThan(wanted) : wanted;
    const place = this.#place(context, depth - 1);
    const faults = {
      'unknown variable': 'ghost',
      'unknown member': `${place.name}.ghost`,
      'unknown class': 'new Ghost()',
      'method as a variable': 'this.m0',
      'class as a value': 'B',
      'variable called': 'this.f0()',
      'not an array': 'this[0]',
      'void value': this.classes[context.self].methods.some((each) => each.type === 'void' && each.name === 'm0' && each.parameters.length === 0) ? 'm0()' : 'print()',
    };
    const [fault, text] = pick(Object.entries(faults));
    if (this.#plant(fault)) return text;
    if (place.type === type) return place.name;
    if (type === 'int' && place.type.endsWith(']')) return `${place.name}.length`;
    const call = depth > 0 && below(2) && this.#call(context, type, depth);
    if (call) return call;
    const number = () => this.#value(context, 'int', depth - 1);
    if (type === 'int') return depth > 0 && below(2) ? pick([() => `(${number()} ${pick([...'+-*%'])} ${number()})`, () => `-(${number()})`])() : pick(['7', 'read()']);
    if (depth <= 0 || below(4) === 0) return 'null';
    if (type.endsWith(']')) return `new ${type.replace('[]', () => `[${number()}]`)}`;
    return `new ${type}(${this.#arguments(context, pick(this.classes[type].constructors)?.parameters ?? [], depth)})`;
  }
}

const folder = mkdtempSync(path.join(tmpdir(), 'resolve-javac-'));
const programs = Array.from({ length: count }, (_, index) => {
  let program;
  do program = new Program(index % 2 ? below(120) : -1);
  while (index % 2 && !program.fault);
  mkdirSync(path.join(folder, `p${index}`));
  const [decaf, java] = ['Main.decaf', 'Main.java'].map((name) => path.join(folder, `p${index}`, name));
  writeFileSync(decaf, program.lines.map(([line]) => line).join('\n'));
  writeFileSync(java, `package p${index}; ${program.lines.map(([, line]) => line).join('\n')}`);
  return { fault: program.fault, decaf, java };
});

writeFileSync(path.join(folder, 'sources'), programs.map(({ java }) => java).join('\n'));
const options = ['-proc:none', '-Xmaxerrs', '1000000', '-XDshould-stop.ifError=FLOW', '-XDshould-stop.ifNoError=FLOW', `@${folder}/sources`];
const theirs = Map.groupBy([...run('javac', options).stderr.matchAll(/^(.*\.java):(\d+): error/gm)], (match) => match[1]);
const ours = Map.groupBy(errors(['--lang', 'decaf', folder]), (error) => error.file);

const tally = new Tally();
const distinct = (lines) => [...new Set(lines)].sort((a, b) => a - b).join(' ');
for (const { fault, decaf, java } of programs) {
  const [expected, found] = [distinct(theirs.get(java)?.map((match) => Number(match[2]))), distinct(ours.get(decaf)?.map((error) => error.line))];
  const group = `${fault ? 'planted fault' : 'no planted fault'}, ${expected ? 'refused' : 'accepted'} by javac`;
  tally.add(group, decaf, found !== expected && `${fault}: lines [${found}], but javac gives [${expected}]`);
}
tally.print();
if (!process.exitCode) rmSync(folder, { recursive: true });
