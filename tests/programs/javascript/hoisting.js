// A var belongs to its function, and a function declaration to the top of its block.
/*use function*/increment(/*use var*/total);
function /*def function*/increment(/*def step*/step) {
  if (step) { { var /*def inner*/total = 1; } }
  return /*use inner*/total + /*use step*/step + /*use none*/arguments.length;
  function /*def step*/step() {}
}
for (var /*def var*/total = 0; ; ) { var total; }
for (const /*def key*/key in {}) /*use key*/key;
const named = function /*def own*/self() { return /*use own*/self; };
class /*def class*/Shape { static make() { return new /*use class*/Shape(); } }
if (named) function /*def conditional*/maybe() {}
/*use conditional*/maybe();
{ { function /*def deep*/deep() {} function deep() {} } }
/*use deep*/deep();
/*use none*/own; // error: not-defined
function lax(/*def twice*/a, a) { return /*use twice*/a; }
