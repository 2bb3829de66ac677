// The code that `eval` runs cannot name a label outside it, so a rename may change that label.
/*def label*/scan: { eval("1"); }
// never: pinned(@label)
