// A modifier may be on a line of its own, unless it is `async` or `accessor`. Any of them may be a member's name.
// holds: decl_kind(@getter, "getter")
// holds: modifier(@shared, "static")
class A {
  get
  /*def getter*/#a() {}
  static
  /*def shared*/#b
  async
  c() { await 1 } // error: early-error
  accessor
  static = 1
  get; set() {}
  static static() {}
  static async *async() { await 1 }
  in
  instanceof
}
