// What is `static` runs with its class. By then the class's own name has its value, and nothing else has.
class A {
  static a = late; // error: dead-zone
  static { late; } // error: dead-zone
  static b = () => late;
  c = late;
  static d = A;
}
const B = class Own { static a = Own; static b = B; }; // error: dead-zone
(class Own extends Own {}); // error: dead-zone
class C { static a = class { static b = D; }; } // error: dead-zone
class D {}
let late;
