// A declaration has one kind, and what is around a name changes nothing.
// never: decl_kind(@caught, "catch-pattern")
// never: decl_kind(@getter, "private-member")
// never: decl_kind(@setter, "private-member")
// never: in_parentheses(@outer, _, _)
// holds: decl_kind(_, "arguments")
// holds: no_variable(@closing)
try {} catch (/*def caught*/error) {}
class A { get /*def getter*/#a() {} set /*def setter*/#a(value) {} }
[/*mark outer*/((A))];
<A></ /*mark closing*/A>;
