// A function inside a field initialiser or a static block has its own `arguments`.
class Counter {
  count = function () { return arguments.length; };
  static { function first() { return arguments[0]; } }
}
