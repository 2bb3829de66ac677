// Any word may be a tag or an attribute. A tag is a use if it starts with a capital, or has a dot.
// holds: repeated_at(@open, _)
// never: repeated_at(_, @host)
import /*def Fade*/Fade, * as /*def ui*/ui from "ui";
const /*def on*/on = true;
<div class="a" for='b\x' data-x xlink:href="c">salt & pepper &amp; // text</ /*mark host*/div>;
< /*use Fade*/ /*mark open*/Fade in={/*use on*/on} {.../*use on*/on} icon=<b />>{/* nothing */}<></></Fade>;
< /*use ui*/ui.default.Row></ui.default.Row>;
<My-element><svg:rect /><this.Part /></My-element>;
<Absent />; // error: not-defined
<a></b>; // error: early-error
<ui.a></ui.b>; // error: early-error
<></a>; // error: early-error
<a></>; // error: early-error
