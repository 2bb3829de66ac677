// Ten namesakes on each side of a missing name are near misses, with any in the scopes around it.
module m;
f : void -> void {
    { int /*def far*/n; } { int /*def near*/n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int n; }
    /*mark use*/n = 1; // error: missing-declaration
    { int n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int n; } { int /*def last*/n; } { int /*def beyond*/n; }
}
// never: rejected(@use, @far)
// holds: rejected(@use, @near)
// holds: rejected(@use, @last)
// never: rejected(@use, @beyond)
