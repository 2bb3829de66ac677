// Whether a `/` after `yield` or `await` divides depends on the function around it.
var /*def yield*/yield, /*def await*/await, /*def a*/a, g;
function plain() { /*use yield*/yield /1 + /*use a*/a/g; /*use await*/await /1 + /*use a*/a/g; /*use await*/await(); }
function* generator() { yield /absent/g; (() => /*use yield*/yield /2/g); (function () { /*use yield*/yield * 2; }); }
async function later() { await /absent/g; (class { field = /*use await*/await /2/g }); }
var concise = async () => await /absent/g, after = () => /*use await*/await /2/g;
/*use await*/await / 2;
/*use await*/await++;
