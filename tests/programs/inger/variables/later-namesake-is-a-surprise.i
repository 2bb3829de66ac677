// A use that passes over a variable declared below it is told so.
module m;
int n;
f : void -> void {
    /*surprises surprise-later-namesake*/n = 1;
    int n;
    /*surprises surprise-hidden*/n = 2;
}
