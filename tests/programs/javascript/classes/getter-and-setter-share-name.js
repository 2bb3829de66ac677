// A getter and a setter may share a private name if both are static or neither is.
class Secret {
  get /*def pair*/#pair() {} set #pair(value) {}
  static get /*def shared*/#shared() {} static set #shared(value) {}
  read(other) { return /*use pair*/#pair in other && Secret./*use shared*/#shared; }
}
