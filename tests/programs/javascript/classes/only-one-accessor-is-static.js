// A getter and a setter may not share a private name if only one of them is static.
class Secret {
  static get #odd() {} set #odd(value) {} // error: redeclaration
  get #even() {} static set #even(value) {} // error: redeclaration
}
