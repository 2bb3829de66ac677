// options: --rules declare-before-use
const /*def outer*/size = 1;
function measure() {
  /*use outer*/size;
  const /*def inner*/size = 2;
  /*use inner*/size;
}
below(); // error: use-before-declaration
function below() {}
