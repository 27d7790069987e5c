"""The rules of the Realm, with one module for each mechanic."""
