// The explorer's behaviour. It only shows what the page holds, and puts users' text in text nodes alone.

const $ = (selector) => document.querySelector(selector);

/** @type {Map<string, any>} */
const parsed = new Map();

/** @param {string} id */
function block(id) {
  if (!parsed.has(id)) parsed.set(id, JSON.parse(document.getElementById(id)?.textContent ?? '{}'));
  return parsed.get(id);
}

const overview = block('overview');
const entryOf = (node) => block(`names-${Math.floor(node / overview.block)}`)[node];
const stepOf = (number) => block(`steps-${Math.floor(number / overview.block)}`)[number % overview.block];

const names = [...document.querySelectorAll('#listing a')];
const anchors = new Map(names.map((anchor) => [Number(anchor.dataset.node), anchor]));

/** @param {string} tag @param {string} className @param {...(Node | string)} children @returns {HTMLElement} */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** A sentence whose `quoted` parts are code. @param {string} text */
const prose = (text) => text.split('`').map((part, index) => (index % 2 ? make('code', '', part) : part));

/** A link to a name, if that is on this page. @param {number} node @param {string} className */
function linkTo(node, className, ...children) {
  const link = make('a', className, ...children);
  if (anchors.has(node)) link.href = `#${anchors.get(node).id}`;
  return link;
}

const ruleTag = (rule) => make('span', 'rule', `[${overview.rules[rule][0]}]`);
const storyList = (story) => make('ol', '', ...story.map(([sentence, rule]) => make('li', '', ...prose(sentence), ruleTag(rule))));

/** One step of a proof, whose premises are made when it is opened. @param {number | string} premise */
function proofStep(premise) {
  if (typeof premise === 'string') {
    return make('div', 'step leaf', make('code', '', premise), make('span', 'rule', premise.startsWith('!') ? 'absent' : 'fact'));
  }
  const [tuple, rule, sentence, premises] = stepOf(premise);
  if (rule === null) return proofStep(tuple);
  const step = make('details', 'step', make('summary', '', ...prose(sentence), ruleTag(rule)));
  const unfold = () => step.append(make('div', '', make('code', '', tuple), make('pre', '', overview.rules[rule][1]), ...premises.map(proofStep)));
  step.addEventListener('toggle', unfold, { once: true });
  return step;
}

/** @param {any} diagnostic */
function diagnosticItem({ severity, code, message, place, line, node, story }, inFull) {
  const link = linkTo(node, '', make('span', 'quiet', `${place} `), ...prose(message), make('span', 'rule', code));
  if (!link.href && line) link.href = `#L${line}`;
  return make('div', severity, link, ...(inFull && story.length > 0 ? [storyList(story)] : []));
}

/** @param {any} scope @returns {HTMLElement} */
function region({ lines: [first, last], depth, indent }) {
  const box = make('div', 'region');
  const values = { first, last, indent, depth: Math.min(depth, 12), inset: `${Math.min(depth, 4) - 3}px` };
  for (const [name, value] of Object.entries(values)) box.style.setProperty(`--${name}`, value);
  return box;
}

/** How to take back the marks of the name that is chosen. @type {(() => void)[]} */
let marks = [];

function mark(element, className) {
  element?.classList.add(className);
  marks.push(() => element?.classList.remove(className));
}

function drawSearch({ searched = [], found }) {
  const labelled = new Map();
  searched.forEach((position, index) => {
    const scope = overview.scopes[position];
    if (!scope.lines) return;
    const box = region(scope);
    box.classList.add('searched');
    box.classList.toggle('home', found !== null && index === searched.length - 1);
    // Scopes that open on one line get their labels one under another.
    box.style.setProperty('--stack', labelled.get(scope.lines[0]) ?? 0);
    labelled.set(scope.lines[0], (labelled.get(scope.lines[0]) ?? 0) + 1);
    box.append(make('span', '', `${index + 1} · ${scope.title.replaceAll('`', '')}`));
    $('#regions').append(box);
    marks.push(() => box.remove());
  });
}

function drawArrow(from, to) {
  const [path, head] = $('#arrow').children;
  path.removeAttribute('d');
  head.removeAttribute('points');
  if (!from || !to) return;
  const sheet = $('#sheet').getBoundingClientRect();
  const [start, end] = [from, to].map((anchor) => anchor.getBoundingClientRect());
  const isUpwards = end.top <= start.top;
  const point = (box, atTop) => [box.left + box.width / 2 - sheet.left, (atTop ? box.top - 3 : box.bottom + 3) - sheet.top];
  const arrivesFromAbove = !isUpwards || end.top === start.top;
  const [[x1, y1], [x2, y2]] = [point(start, isUpwards), point(end, arrivesFromAbove)];
  const bend = Math.max(14, Math.min(70, Math.abs(y2 - y1) / 2));
  const back = arrivesFromAbove ? -1 : 1;
  path.setAttribute('d', `M${x1},${y1} C${x1},${y1 + (isUpwards ? -bend : bend)} ${x2},${y2 + back * bend} ${x2},${y2 + back * 7}`);
  head.setAttribute('points', `${x2},${y2} ${x2 - 5},${y2 + back * 9} ${x2 + 5},${y2 + back * 9}`);
}

function explain(node, entry) {
  const parts = [make('h2', '', ...prose(entry.headline))];
  parts.push(...overview.diagnostics.filter((diagnostic) => diagnostic.node === node).map((diagnostic) => diagnosticItem(diagnostic, false)));
  parts.push(storyList(entry.story));
  if (entry.rejected.length > 0) {
    const miss = ([other, title, reason]) => make('li', '', linkTo(other, '', ...prose(title)), ': ', ...prose(reason));
    parts.push(make('h3', '', 'Other declarations of this name'), make('ul', 'misses', ...entry.rejected.map(miss)));
  }
  if (entry.suggestion) {
    const [declaration, text] = entry.suggestion;
    parts.push(make('p', '', 'Did you mean ', ...(declaration === null ? prose(text) : [linkTo(declaration, '', ...prose(text))]), '?'));
  }
  if (entry.proof !== null) parts.push(make('h3', '', 'Proof'), proofStep(entry.proof));
  $('#explanation').replaceChildren(...parts);
}

/** @type {HTMLElement | undefined} */
let chosen;
const entryOfChosen = () => (chosen ? entryOf(Number(chosen.dataset.node)) : {});

/** @param {HTMLElement | undefined} anchor */
function choose(anchor) {
  if (!anchor) return;
  marks.forEach((undo) => undo());
  marks = [];
  chosen = anchor;
  const entry = entryOfChosen();
  overview.symbols[entry.symbol]?.uses.forEach((use) => mark(anchors.get(use), 'sibling'));
  entry.rejected.forEach(([other]) => mark(anchors.get(other), 'rejected'));
  mark(anchors.get(entry.found), 'found');
  mark(anchor, 'chosen');
  mark(document.getElementById(`symbol-${entry.symbol}`), 'chosen');
  drawSearch(entry);
  explain(Number(anchor.dataset.node), entry);
  history.replaceState(null, '', `#${anchor.id}`);
  anchor.focus({ preventScroll: true });
  anchor.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  drawArrow(anchor, anchors.get(entry.found));
}

/** Follows the address, which is a name or a line. */
function followAddress() {
  const target = document.getElementById(location.hash.slice(1));
  if (target?.dataset.node) return choose(target);
  const faults = overview.diagnostics.filter(({ line }) => target && line === Number(target.dataset.line));
  if (faults.length === 0) return;
  $('#explanation').replaceChildren(make('h2', '', `Line ${target.dataset.line}`), ...faults.map((fault) => diagnosticItem(fault, true)));
}

/** The first of some nodes that comes after the chosen name, or else the first of all. @param {number[]} nodes */
function nextOf(nodes) {
  const candidates = nodes.map((node) => anchors.get(node)).filter(Boolean);
  return candidates.find((anchor) => chosen?.compareDocumentPosition(anchor) & Node.DOCUMENT_POSITION_FOLLOWING) ?? candidates[0];
}

const KEYS = {
  ArrowRight: () => names[names.indexOf(chosen) + 1],
  ArrowLeft: () => names[names.indexOf(chosen) - 1],
  d: () => anchors.get(entryOfChosen().found),
  u: () => nextOf(overview.symbols[entryOfChosen().symbol]?.uses ?? []),
  e: () => nextOf(overview.diagnostics.map(({ node }) => node)),
};

function scopeItem({ title, depth, symbols }) {
  const row = (number) => {
    const { node, cells: [name, kind, , notes] } = overview.symbols[number];
    return Object.assign(linkTo(node, 'symbol', make('b', '', name), ` ${kind} `, make('span', 'quiet', notes)), { id: `symbol-${number}` });
  };
  const item = make('div', 'scope', ...prose(title));
  symbols.forEach((number) => item.append(row(number)));
  item.style.setProperty('--depth', depth);
  return item;
}

for (const scope of overview.scopes.filter(({ lines, depth }) => lines && depth > 0 && lines[0] < lines[1])) $('#regions').append(region(scope));
const declaring = overview.scopes.filter((scope) => scope.symbols.length > 0);
for (let start = 0; start < declaring.length; start += 40) $('#symbols div').append(make('div', 'scopes', ...declaring.slice(start, start + 40).map(scopeItem)));
overview.diagnostics.forEach((diagnostic) => $('#diagnostics div').append(diagnosticItem(diagnostic, false)));
$('#diagnostics summary span').textContent = overview.diagnostics.length || 'none';

$('#listing').addEventListener('click', (event) => {
  if (!event.target.dataset.node || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  choose(event.target);
});
document.addEventListener('keydown', (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  choose(KEYS[event.key]());
});
$('#theme').addEventListener('click', () => {
  const theme = document.documentElement.dataset.theme ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
  document.documentElement.dataset.theme = theme === 'dark' ? 'light' : 'dark';
});
addEventListener('hashchange', followAddress);
addEventListener('resize', () => drawArrow(chosen, anchors.get(entryOfChosen().found)));
followAddress();
