// A static block's scope is its braces, and it is reported at the keyword before them.
class One {
    /*scope first*/static // resolve-ignore: mine
    {}
    /*scope second*/static
    {} // resolve-ignore: mine
}
// holds: silenced(@first, "mine")
// never: silenced(@second, "mine")
