// An arrow's parameters and the left of an assignment are written as expressions.
// never: use_kind(@key, "write")
let /*def a*/a, /*def k*/k;
([/*def b*/b, { /*def c*/c = /*use b*/b, [/*use k*/ /*mark key*/k]: /*def d*/d = 1 }, .../*def e*/e], /*def f*/f = /*use a*/a) => [/*use c*/c, /*use d*/d, /*use e*/e, /*use f*/f];
async (/*def g*/g, .../*def h*/h) => /*use g*/g + /*use h*/h;
[{ /*use a*/a = 1, k: [(k), k.x = 2, ...[a]] }, ...k[0]] = [];
({ __proto__: a, __proto__: k, ...a } = {});
({ __proto__: a, __proto__: k }) => 1;
for ({ a = 1 } of []);
for ([a, k] in {});
