// A class has one constructor, an object one prototype, and a `switch` one default.
class A {
  constructor() {}
  "constructor"() {} // error: early-error
  static constructor() {}
  static get constructor() {}
  prototype() {}
  static prototype() {} // error: early-error
}
class B { get constructor() {} } // error: early-error
class C { constructor = 1; prototype = 1 } // error: early-error
({ constructor() {}, constructor() {}, __proto__: A,
  "__proto__": B }); // error: early-error
switch (A) { default:
  default: } // error: early-error
({ get a() {}, set a(value) {}, async b(c, d) {}, *e(...f) {} });
({ get a(value) {} }); // error: early-error
({ set a() {} }); // error: early-error
({ set a(b, c) {} }); // error: early-error
({ set a(...b) {} }); // error: early-error
