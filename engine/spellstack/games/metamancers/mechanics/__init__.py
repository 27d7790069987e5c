"""The rules of Metamancers, with one module for each mechanic."""
