// `accessor` before the name of a field is a modifier, as the decorators proposal has it.
class Fields {
  accessor size = 1
}
