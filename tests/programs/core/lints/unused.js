// A declaration that nothing uses is reported.
// options: --warn unused
let used, spare; // warning: lint-unused
used;
