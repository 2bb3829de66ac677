module main;
#import "folder.ih" // error: import-unreadable
