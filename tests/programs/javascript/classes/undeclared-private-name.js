// A private name must be declared by a class around its use.
class Secret { read() { return this.#absent; } } // error: undeclared-private
