package main

// version goes into every result. A release build sets it with -ldflags.
var version = "0.1.0-dev"
