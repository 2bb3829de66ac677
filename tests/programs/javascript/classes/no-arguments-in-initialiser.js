// A field initialiser or a static block may not use `arguments`, even through an arrow function.
class Secret {
  field = () => arguments; // error: arguments-in-class
  static { arguments; } // error: arguments-in-class
}
