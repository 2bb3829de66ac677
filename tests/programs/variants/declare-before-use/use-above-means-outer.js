// A use above a declaration means the outer name, where there would have been a dead zone.
// options: --rules declare-before-use
const /*def outer*/size = 1;
function measure() {
  /*use outer*/size;
  const /*def inner*/size = 2;
  /*use inner*/size;
}
