// If names must be declared before use, one declared above its use is still found before the object of a `with`.
// options: --rules declare-before-use
with ({ size: 1 }) { let size = 2; /*status resolved*/size; }
