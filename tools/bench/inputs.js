/** Generated inputs. Each takes a size, and gives a file's text or the files of a folder. */

/** @param {number} count @param {(index: number) => string} make @returns {string} */
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index)).join('');

const inMain = (body, members = '') => `class Main {\n${members}void main() {\n${body}}\n}\n`;

/** An ordinary Decaf program of about this many lines. @param {number} lines */
export function decafProgram(lines) {
  const method = (index, number) => `    int step${number}(int count, Node${index} other) {
        int total;
        int[] items;
        items = new int[count + ${number}];
        while (total < items.length) {
            int next;
            next = other.size * 2 + items[total];
            if (next > size) total = total + next; else total = link.step${(number + 1) % 4}(next, null);
        }
        return total;
    }
`;
  const classes = Math.ceil(lines / 49);
  const node = (index) => `class Node${index} {
    int size;
    Node${(index + 1) % classes} link;
    Node${index}(int start) { size = start; }
${times(4, (number) => method(index, number))}}
`;
  return times(classes, node) + inMain('Node0 first;\nfirst = new Node0(1);\nprint(first.step0(1, first));\n');
}

/** An ordinary JavaScript module of about this many lines. @param {number} lines */
export const javascriptModule = (lines) =>
  times(lines / 10, (index) => `export function step${index}(items, { limit = 10 }) {
  let total = 0;
  for (const item of items) {
    if (item.size > limit) {
      total += step${Math.max(index - 1, 0)}(item.children, { limit });
    }
  }
  return items.map((item) => item.size / total);
}

`);

const units = (count, file) => Object.fromEntries(Array.from({ length: count }, (_, index) => file(index)));

/** Modules, one file that has `export *` from each, and an importer for each. @param {number} size */
export const barrel = (size) => ({
  'index.js': times(size, (index) => `export * from './part${index}.js';\n`),
  ...units(size, (index) => [`part${index}.js`, `export const name${index} = ${index};\n`]),
  ...units(size, (index) => [`user${index}.js`, `import { name${index} } from './index.js';\nconsole.log(name${index});\n`]),
});

/**
 * The shapes that must scale linearly: a file name, a base size, and the text for a size.
 * @type {[name: string, size: number, make: (size: number) => string | Record<string, string>][]}
 */
export const SHAPES = [
  ['ordinary.decaf', 10000, decafProgram],
  ['ordinary.js', 10000, javascriptModule],
  ['many-scopes.js', 20000, (size) => `let outer;\n${times(size, () => '{ let inner = outer; }\n')}`],
  ['many-names.js', 20000, (size) => times(size, (index) => `let name${index} = name${index >> 1};\n`)],
  ['one-name-declared.js', 20000, (size) => times(size, () => 'var same = same;\n')],
  ['one-name-duplicated.decaf', 5000, (size) => inMain(times(size, () => 'int same;\n'))],
  ['one-name-used.js', 20000, (size) => `let same;\n${times(size, () => 'same(same);\n')}`],
  ['missing-names.js', 5000, (size) => times(size, (index) => `let declared${index} = declaerd${index};\n`)],
  ['missing-names.decaf', 2000, (size) => inMain('', times(size, (index) => `void m${index}() { int near; }\nvoid n${index}() { near = 1; }\n`))],
  ['nested-expression.js', 10000, (size) => `let x;\n${'(x + '.repeat(size)}x${')'.repeat(size)};\n`],
  ['nested-expression.decaf', 10000, (size) => inMain(`int x;\nx = ${'(x + '.repeat(size)}x${')'.repeat(size)};\n`)],
  ['nested-stanford.decaf', 10000, (size) => `void main() { int x; Print(${'(x + '.repeat(size)}x${')'.repeat(size)}); }\n`],
  ['member-chain.decaf', 10000, (size) => inMain(`next${'.next'.repeat(size)} = null;\n`, 'Main next;\n')],
  ['overloads.decaf', 2000, (size) => inMain(times(size, (index) => `f(new C${index}());\n`), times(size, (index) => `void f(C${index} c) {}\n`)) + times(size, (index) => `class C${index} {}\n`)],
  ['unclosed-comments.js', 20000, (size) => times(size, () => 'a /* b\n')],
  ['unclosed-patterns.js', 20000, (size) => times(size, () => '/ [ ')],
  ['many-comments.js', 20000, (size) => `let a; a\n${times(size, () => '/* b */\n')}+ a;\n`],
  ['long-line.js', 5000, (size) => times(size, (index) => `é${index}(); `)],
  ['syntax-errors.js', 10000, (size) => javascriptModule(size).replaceAll(/(step\d*00\(items[^]*?let total =) 0/g, '$1')],
  ['syntax-errors.decaf', 10000, (size) => decafProgram(size).replaceAll(/(0\(int start\) \{ size = start);/g, '$1')],
  ['chain-of-modules', 1000, (size) => ({
    'main.js': `import { first } from './m${size - 1}.js';\n`,
    ...units(size, (index) => [`m${index}.js`, index > 0 ? `export * from './m${index - 1}.js';\n` : 'export const first = 1;\n']),
  })],
  ['absent-exports', 1000, (size) => ({ 'lib.js': javascriptModule(size), ...units(size, (index) => [`m${index}.js`, `import { gone${index} } from './lib.js';\n`]) })],
  ['inger-headers', 1000, (size) => ({
    'main.i': `module main;\n${times(size, (index) => `#import "h${index}.ih"\n`)}start main : void -> void { f0(1); }\n`,
    ...units(size, (index) => [`h${index}.ih`, `${index > 0 ? `#import "h${index - 1}.ih"\n` : ''}extern f${index} : int a -> int;\n`]),
  })],
  ['otil-modules', 1000, (size) => ({
    'main.otil': `PROGRAM Main;\n${times(size, (index) => `USES M${index};\n`)}BEGIN M0.Run() END\n`,
    ...units(size, (index) => [
      `m${index}.otil`,
      `MODULE M${index};\n${index > 0 ? `USES M${index - 1};\n` : ''}VAR v${index} : bit;\n${index > 0 ? '' : 'PROCEDURE Run;\n'}IMPLEMENTATION\n` +
        `PROCEDURE ${index > 0 ? 'Step' : 'Run'}; BEGIN v${index} <- v${Math.max(index - 1, 0)} END;\nEND\n`,
    ]),
  })],
];

const thousand = (make) => times(1000, make);

/** Lookups at the limits of depth, with 1,000 distinct names. @type {[name: string, text: string][]} */
export const DEEPEST = [
  ['deep-scopes.js', `${thousand((index) => `let n${index};\n`)}${'{'.repeat(1000)}${thousand((index) => `n${index};\n`)}${'}'.repeat(1000)}\n`],
  [
    'deep-inheritance.decaf',
    `class C0 {\n${thousand((index) => `int n${index};\n`)}}\n${times(999, (index) => `class C${index + 1} extends C${index} {}\n`)}` +
      `class Last extends C999 { void f() {\n${thousand((index) => `n${index} = this.n${index};\n`)}} }\nvoid main() {}\n`,
  ],
];

/** Modules of ten lines, each of which opens the one before it. @param {number} lines @returns {string} */
export function mlProgram(lines) {
  const module = (number) => `module M${number + 1} = struct
  let rec size items =
    match items with
    | [] -> 0
    | _ :: rest -> 1 + size rest
  let total = let open M${number} in total + size []
  let total = total + M${number}.total
  let pair (a, b) = fun c -> print (a + b + c + total)
end
let last = last + M${number + 1}.total
`;
  const modules = Array.from({ length: lines / 10 }, (_, number) => module(number));
  return `module M0 = struct let total = 0 end let last = 0\n${modules.join('')}`;
}
