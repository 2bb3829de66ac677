// If names must be declared before use, a private name declared further down is early, and not undeclared.
// options: --rules declare-before-use
class Secret {
  read() { return this.#value; } // error: not-yet-visible
  #value;
}
