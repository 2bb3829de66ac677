// After `return`, `break`, `yield`, `async` and `using`, a line break ends the statement.
var /*def async*/async, /*def using*/using, /*def name*/name
function* f() {
  /*def label*/name: for (;;) { break
    /*use name*/name }
  yield
  /name/g
  /*use async*/async
  function g() {}
  /*use using*/using
  /*use name*/name
  return
  { /*use name*/name }
}
