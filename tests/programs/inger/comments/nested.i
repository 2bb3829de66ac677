// Block comments nest, and `//` means nothing inside one.
module m;
/* a comment /* within a comment */ int n; // and more */
int /*def n*/n;
int copy = /*use n*/n;
