// A use finds only declarations of its own namespace.
let /*def variable*/a;
/*def label*/a: { /*use variable*/a; break /*use label*/a; }
