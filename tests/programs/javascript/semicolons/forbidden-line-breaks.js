// Some tokens must be on the line of the one before.
let a;
throw/* */ // error: early-error
  a;
(a/* */ // error: early-error
  => a);
(a/* */ // error: early-error
  ++);
