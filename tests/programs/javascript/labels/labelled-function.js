// A labelled function is declared around its label.
// never: declares(@label, "f", _)
/*use f*/f();
first: /*scope label*/second: function /*def f*/f() {}
first: second: for (;;) continue first;
