// To bound the work, no search goes beyond the scope that binds its name.
let a;
/*scope outer*/{
  /*scope inner*/{ let a; a; }
}
// holds: seeks(@inner, "value", "a")
// never: seeks(@outer, "value", "a")
