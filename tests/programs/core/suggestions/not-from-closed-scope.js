// A name that is out of view is not suggested.
{ let total; }
/*suggests none*/totel; // error: missing-declaration
